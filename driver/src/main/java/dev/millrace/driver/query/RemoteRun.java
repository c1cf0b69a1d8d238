package dev.millrace.driver.query;

import dev.millrace.driver.cache.PlanSize;
import dev.millrace.driver.engine.Engine;
import dev.millrace.driver.h2.remote.RemoteSession;
import dev.millrace.driver.h2.result.H2Results;
import dev.millrace.driver.planning.RemotePlan;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.memory.Shortages;
import dev.millrace.executor.pipeline.DataSource;
import dev.millrace.executor.pipeline.QueryRun;
import dev.millrace.executor.profile.OperatorProfile;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.ResultRows;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.sqlgen.SingleStatement;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads a plan's rows from a server, and computes the rest. */
record RemoteRun(RemoteSession session, Engine engine, Query query, RemotePlan plan, CancelToken cancelled)
        implements Candidate.Runner {
    /** The deadline starts after the read: the server has done all its work by the time that it sends a row. */
    @Override
    public Answer run(long deadline, Profile profile) {
        long start = System.nanoTime();
        try (Reservation memory = new Reservation(engine.budget())) {
            List<RowSet> parts = session.read(plan.statement(), plan.catalog(), cancelled, memory);
            if (plan.catalog().currentState().isEmpty()) {
                throw new UnsupportedQueryException(Fallback.SCHEMA_CHANGED);
            }
            profile.add(OperatorProfile.Figure.LOADING_NANOS, System.nanoTime() - start);
            Workers workers = new Workers(query.settings().threads(), Deadlines.token(cancelled, deadline));
            QueryRun run = new QueryRun(
                    plan.decision().plan(),
                    new ReceivedRows(plan.statement(), parts),
                    engine.disk(),
                    new Shortages(),
                    engine.context(plan.host(), memory, workers, profile));
            ResultRows rows = engine.budget()
                    .holdingPlan(PlanSize.bytes(plan.decision().plan().root()), cancelled, run::run);
            return new Answer(plan.decision().route(), H2Results.of(plan.columns(), rows), rows.size(), 0, 0);
        }
    }

    /** The rows of each part of the statement. */
    private record ReceivedRows(SingleStatement statement, List<RowSet> parts) implements DataSource {
        @Override
        public TableData open(BaseTable table, Set<Integer> columns) {
            throw noScans();
        }

        @Override
        public boolean isWorthStoring(BaseTable table, Set<Integer> columns, long memory) {
            throw noScans();
        }

        @Override
        public TableSnapshot snapshot(BaseTable table) {
            throw noScans();
        }

        @Override
        public RowSet query(H2QueryNode query, List<Literal> keys, Reservation memory) {
            return parts.get(statement.partFor(query));
        }

        @Override
        public void stream(H2QueryNode query, List<Literal> keys, Consumer<Batch> rows) {
            RowSet part = parts.get(statement.partFor(query));
            rows.accept(part.batch(0, part.size(), BatchSelector.newBuffers(part.width())));
        }

        private static IllegalStateException noScans() {
            return new IllegalStateException("a remote plan has no scans");
        }
    }
}
