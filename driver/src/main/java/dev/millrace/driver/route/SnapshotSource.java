package dev.millrace.driver.route;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.h2.StatementScope;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.pipeline.DataSource;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.executor.store.ResultStore;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.KeptResult;
import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Gives one execution its columns, sub-queries and kept results, all as of its statement's snapshot. */
final class SnapshotSource implements DataSource {
    private final PlannedQuery query;
    private final StatementScope scope;
    private final ColumnStore store;
    private final ResultStore.Reader results;
    private final Workers workers;

    SnapshotSource(
            PlannedQuery query, StatementScope scope, ColumnStore store, ResultStore.Reader results, Workers workers) {
        this.query = query;
        this.scope = scope;
        this.store = store;
        this.results = results;
        this.workers = workers;
    }

    @Override
    public TableData open(BaseTable table, Set<Integer> columns) {
        Map<Integer, SqlType> types = new TreeMap<>();
        columns.forEach(
                position -> types.put(position, table.columns().get(position).type()));
        return store.open(snapshot(table), types, workers);
    }

    @Override
    public RowSet query(H2QueryNode node, List<Literal> keys, Reservation memory) {
        return scope.query(node, keys, memory);
    }

    @Override
    public RowSet kept(KeptResult result, Supplier<RowSet> compute) {
        Host host = query.prepared().host();
        List<?> constants = Lists.map(
                result.constants(), constant -> constant instanceof Call call ? host.evaluate(call) : constant);
        return results.read(result.key(), constants, Lists.map(result.tables(), this::snapshot), compute);
    }

    private TableSnapshot snapshot(BaseTable table) {
        return scope.snapshot(requireNonNull(query.tables().get(table)));
    }
}
