package dev.millrace.driver.route;

import dev.millrace.driver.cache.PlanCache;
import dev.millrace.driver.cache.RecentEntries;
import dev.millrace.driver.config.Mode;
import dev.millrace.driver.explain.Inspection;
import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Parameters;
import dev.millrace.driver.h2.H2Results;
import dev.millrace.driver.h2.QueryParameters;
import dev.millrace.driver.h2.ReadableTables;
import dev.millrace.driver.h2.RemoteCatalog;
import dev.millrace.driver.h2.RemoteSession;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.memory.Shortages;
import dev.millrace.executor.pipeline.DataSource;
import dev.millrace.executor.pipeline.QueryRun;
import dev.millrace.executor.profile.OperatorProfile;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.spill.SpillFailedException;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.ResultRows;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.property.Latitude;
import dev.millrace.planner.sqlgen.SingleStatement;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves a database behind a server. No data is kept: each run reads its rows in one statement, and so from one
 * snapshot. A plan is checked against the server's schema before and after that.
 */
final class RemoteBackend implements Backend {
    private static final int MAX_PLANS = 64;

    private final RemoteSession session;
    private final Supplier<Engine> engine;
    private final RemoteTriage triage;
    private final RecentEntries<PlanCache.Key, RemotePlan> plans = new RecentEntries<>(MAX_PLANS);

    RemoteBackend(RemoteSession session, Supplier<Engine> engine) {
        this.session = session;
        this.engine = engine;
        this.triage = new RemoteTriage(session);
    }

    @Override
    public void lock() {
        session.lock();
    }

    @Override
    public void unlock() {
        session.unlock();
    }

    @Override
    public boolean isIdle() {
        return session.isOpen();
    }

    @Override
    public boolean isAdmin() {
        session.lock();
        try {
            return session.isAdmin();
        } catch (H2FailureException e) {
            return false;
        } finally {
            session.unlock();
        }
    }

    /** {@link RemoteTriage} needs no more than a job has, and a round trip dwarfs the cost of making one. */
    @Override
    public @Nullable Triaged triage(Query query) {
        return null;
    }

    /** The server knows the time-out, and asking for it would take a round trip. */
    @Override
    public int timeoutMillis() {
        return 0;
    }

    @Override
    public boolean runOriginal(Router.Original original, long spentNanos) throws SQLException {
        return original.run();
    }

    @Override
    public Choice choose(Job job) throws SQLException {
        if (job.settings().mode() == Mode.VERIFY) {
            return new Declined(Reasons.REMOTE_VERIFY);
        }
        long start = System.nanoTime();
        RemoteTriage.Key shape = triage.key(job);
        Optional<Declined> verdict = job.settings().mode() == Mode.AUTO ? triage.verdict(shape) : Optional.empty();
        if (verdict.isPresent()) {
            return verdict.get();
        }
        PlanCache.Key key = key(job);
        RemotePlan plan = plans.find(key).orElse(null);
        Optional<RemoteCatalog.State> state =
                plan == null ? Optional.empty() : plan.catalog().currentState().filter(plan::fits);
        if (plan != null && state.isPresent()) {
            return accept(job, shape, plan, state.get(), start);
        }
        plans.remove(key);
        // A text that the server rejects leaves no verdict behind, as its tables may be about to be created.
        session.check(job.sql());
        RemotePlan fresh = rememberingRefusal(
                shape,
                start,
                () -> RemotePlan.of(
                        session, key, job, BoundStatement.CHECKS, engine.get().budget()));
        if (fresh.decision().route() == Route.H2 && !mayBeAPageOfOpenOrder(fresh)) {
            return triage.remember(shape, Reasons.of(fresh.decision(), Mode.AUTO), System.nanoTime() - start);
        }
        plans.put(key, fresh);
        return accept(job, shape, fresh, fresh.catalog().initialState(), start);
    }

    @Override
    public Optional<String> verdict(Job job) throws SQLException {
        Mode mode = job.settings().mode();
        if (mode == Mode.VERIFY) {
            return Optional.of(Reasons.REMOTE_VERIFY);
        }
        return mode == Mode.AUTO && triage.isSimple(triage.key(job).shape())
                ? Optional.of(Reasons.ONE_REMOTE_TABLE)
                : Optional.empty();
    }

    /** The catalog refuses a table that the user may not read, so the statistics are the user's to see. */
    @Override
    public Inspection inspect(Job job, Supplier<Optimizer.Observer> observers) throws SQLException {
        Optimizer.Observer observer = observers.get();
        session.check(job.sql());
        RemotePlan plan =
                RemotePlan.of(session, key(job), job, observer, engine.get().budget());
        Decision decision = plan.decision();
        plans.remove(key(job));
        if (decision.route() != Route.H2) {
            triage.clear();
        }
        return new Inspection(
                decision,
                decision.route(),
                Reasons.of(decision, job.settings().mode()),
                plan.statistics(),
                List.of(),
                plan.statement().parts().isEmpty() ? null : plan.statement().sql(),
                profile ->
                        run(job, plan, plan.catalog().initialState(), profile).discard());
    }

    /** Nothing is stored for a server. */
    @Override
    public List<ReadableTables.Entry> readableTables() {
        return List.of();
    }

    @Override
    public void interrupt() {
        session.cancel();
    }

    /** On a server, a cancellation ends with the statement that it was meant for. */
    @Override
    public void clearCancellation() {}

    @Override
    public void forgetPlans() {
        plans.clear();
        triage.clear();
    }

    @Override
    public void close() {
        forgetPlans();
        session.lock();
        try {
            session.close();
        } finally {
            session.unlock();
        }
    }

    private static PlanCache.Key key(Job job) throws SQLException {
        return new PlanCache.Key(
                Triage.withoutComments(job.sql()),
                new QueryParameters(H2Parameters.of(job.statement()), List.of()),
                job.statement().getLargeMaxRows());
    }

    /** The route of such a query must not depend on what ran before, since its other pages need the same. */
    private static boolean mayBeAPageOfOpenOrder(RemotePlan plan) {
        QueryPlan bound = plan.decision().plan();
        return Plans.contains(bound.root(), Plans::isLimit)
                && !Latitude.of(bound).fixesRows();
    }

    private Choice accept(Job job, RemoteTriage.Key shape, RemotePlan plan, RemoteCatalog.State state, long start) {
        if (plan.decision().route() == Route.H2) {
            return new Declined(Reasons.of(plan.decision(), Mode.AUTO));
        }
        return new Accepted(() -> {
            ResultRows rows = rememberingRefusal(shape, start, () -> run(job, plan, state, Profile.OFF));
            return new Answer(
                    plan.decision().route(),
                    Reasons.of(plan.decision(), job.settings().mode()),
                    H2Results.of(plan.columns(), rows));
        });
    }

    private ResultRows run(Job job, RemotePlan plan, RemoteCatalog.State state, Profile profile) {
        // The server times only its own part. As when embedded, the time for planning does not count.
        long limit = TimeUnit.MILLISECONDS.toNanos(state.timeoutMillis());
        long started = System.nanoTime();
        if (limit > 0) {
            job.token().cancelWhen(() -> System.nanoTime() - started >= limit);
        }
        try (Reservation memory = new Reservation(engine.get().budget())) {
            List<RowSet> parts = session.read(plan.statement(), plan.catalog(), job.token(), memory);
            if (plan.catalog().currentState().isEmpty()) {
                throw new UnsupportedQueryException(Reasons.SCHEMA_CHANGED);
            }
            profile.add(OperatorProfile.Figure.LOADING_NANOS, System.nanoTime() - started);
            Workers workers = new Workers(job.settings().threads(), job.token());
            return new QueryRun(
                            plan.decision().plan(),
                            new ReceivedRows(plan.statement(), parts),
                            engine.get().disk(),
                            new Shortages(),
                            engine.get().context(plan.host(), memory, workers, profile))
                    .run();
        }
    }

    /** Spares later queries of the shape an attempt that would fail in the same way. */
    private <T> T rememberingRefusal(RemoteTriage.Key shape, long start, Supplier<T> attempt) {
        try {
            return attempt.get();
        } catch (UnsupportedQueryException | MemoryRefusedException | SpillFailedException | H2FailureException e) {
            boolean passing = Reasons.SCHEMA_CHANGED.equals(e.getMessage())
                    || (e instanceof H2FailureException inH2 && inH2.isCancellation());
            if (!passing) {
                triage.remember(shape, Fallback.reason(e), System.nanoTime() - start);
            }
            throw e;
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
