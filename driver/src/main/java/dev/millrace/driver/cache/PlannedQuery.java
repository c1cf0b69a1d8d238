package dev.millrace.driver.cache;

import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.SchemaFacts;
import dev.millrace.driver.h2.StoredTable;
import dev.millrace.executor.memory.Shortages;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.plan.QueryPlan;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * All that is needed to run a query again with the same parameter values.
 *
 * @param limited whether it has a row limit and may be one page of several, whose rows depend on the plan
 * @param sizes the state of each table when it was planned
 * @param bound the plan before any rewriting
 * @param shortages what did not fit in memory when it last ran
 */
public record PlannedQuery(
        Decision decision,
        H2Session.PreparedQuery prepared,
        Map<BaseTable, StoredTable> tables,
        SchemaFacts facts,
        boolean limited,
        List<TableState> sizes,
        QueryPlan bound,
        Shortages shortages) {
    /** A plan outlives this much growth or shrinkage of its tables. */
    private static final double TOLERATED_CHANGE = 0.25;

    /** How large a table was, and which changes it had seen. */
    public record TableState(StoredTable table, long rows, long modificationId) {
        public static TableState of(StoredTable table) {
            return new TableState(table, table.rowCount(), table.modificationId());
        }
    }

    /** An estimate of what it takes on the heap. */
    public long bytes() {
        return PlanSize.bytes(decision.plan().root()) + PlanSize.bytes(bound.root());
    }

    /** A limited query must have the plan that it would get now, because its other pages will. */
    boolean fitsTheData() {
        return limited
                ? sizes.stream().allMatch(state -> state.equals(TableState.of(state.table())))
                : areSimilar(sizes);
    }

    /** Tells whether the schema and the sizes of the tables are still about the same. It does not keep the plan alive. */
    public BooleanSupplier premises(H2Session session) {
        SchemaFacts assumed = facts;
        List<TableState> states = sizes;
        return () -> assumed.holdAt(session.stamp()) && areSimilar(states);
    }

    private static boolean areSimilar(List<TableState> states) {
        return states.stream()
                .allMatch(
                        state -> Math.abs(state.table().rowCount() - state.rows()) <= TOLERATED_CHANGE * state.rows());
    }
}
