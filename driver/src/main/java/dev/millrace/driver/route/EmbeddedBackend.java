package dev.millrace.driver.route;

import dev.millrace.driver.cache.PlanCache;
import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.config.Mode;
import dev.millrace.driver.h2.H2Parameters;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.StatementScope;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Supplier;

/** Serves a database in this JVM, over the column store and inside a statement of H2's own. */
final class EmbeddedBackend implements Backend {
    private final H2Session session;
    private final Supplier<Engine> engine;
    private final PlanCache plans = new PlanCache();
    private final MisjudgedQueries misjudged = new MisjudgedQueries();
    private volatile boolean usedEngine;

    EmbeddedBackend(H2Session session, Supplier<Engine> engine) {
        this.session = session;
        this.engine = engine;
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
        return session.isIdle();
    }

    @Override
    public boolean isAdmin() {
        return session.isAdmin();
    }

    @Override
    public Choice choose(Job job) throws SQLException {
        Statement statement = job.statement();
        // A prepared statement has been through H2's parser already; for a plain one, a cached plan spares it that.
        if (statement instanceof PreparedStatement && isCheap(job)) {
            return cheap(job);
        }
        PlanCache.Key key = new PlanCache.Key(
                Triage.withoutComments(job.sql()), H2Parameters.of(statement), statement.getLargeMaxRows());
        PlannedQuery query = plans.find(key, session.stamp()).orElse(null);
        if (query == null) {
            long start = System.nanoTime();
            if (!(statement instanceof PreparedStatement) && isCheap(job)) {
                return cheap(job);
            }
            query = plan(job).query();
            if (query.limited() && job.settings().mode() == Mode.AUTO && misjudged.confirmCheap(job.sql())) {
                // Its earlier pages came from H2, so the later ones must too.
                return cheap(job);
            }
            plans.put(key, query, System.nanoTime() - start);
        }
        return choice(job, key, query);
    }

    @Override
    public String explain(Job job) throws SQLException {
        if (isCheap(job)) {
            return Explanation.ofRefusal(Reasons.CHEAP);
        }
        return Explanation.of(plan(job), job.settings().mode());
    }

    /** H2's sub-queries watch the token too. */
    @Override
    public void interrupt() {}

    @Override
    public void clearCancellation() {
        session.clearCancellation();
    }

    @Override
    public void forgetPlans() {
        plans.clear();
    }

    @Override
    public void close() {
        plans.clear();
        if (usedEngine) {
            engine.get().sweep();
        }
    }

    private boolean isCheap(Job job) {
        return job.settings().mode() == Mode.AUTO
                && !misjudged.contains(job.sql())
                && Triage.isCheap(session, job.statement(), job.sql());
    }

    private Declined cheap(Job job) {
        return new Declined(Reasons.CHEAP, nanos -> misjudged.ranInH2(job.sql(), nanos));
    }

    private Choice choice(Job job, PlanCache.Key key, PlannedQuery query) {
        Decision decision = query.decision();
        if (decision.route() != Route.H2) {
            return engine.get()
                    .differences()
                    .reasonToAvoid(key.text())
                    .<Choice>map(Declined::new)
                    .orElseGet(() -> new Accepted(decision, query.prepared().columns(), () -> run(job, key, query)));
        }
        String reason = Reasons.of(decision, job.settings().mode());
        return decision.holdsForAnyValues()
                ? new Declined(reason)
                : new Declined(reason, nanos -> plans.ranInH2(key, nanos));
    }

    private RowSet run(Job job, PlanCache.Key key, PlannedQuery query) {
        try (StatementScope scope =
                session.openStatement(job.sql(), query.tables().values(), job.token())) {
            if (!query.facts().holdAt(session.stamp())) {
                throw new UnsupportedQueryException(Reasons.SCHEMA_CHANGED);
            }
            session.refreshMetadata(job.statement(), query.prepared().columns());
            Workers workers = new Workers(job.settings().threads(), job.token());
            RowSet rows = engine.get().run(query, scope, workers);
            return job.settings().mode() == Mode.VERIFY
                    ? new Verifier(engine.get(), job, key).verify(query, rows, scope, workers)
                    : rows;
        }
    }

    private QueryPlanner.Result plan(Job job) throws SQLException {
        usedEngine = true;
        engine.get().sweep();
        return new QueryPlanner(session, engine.get())
                .plan(
                        SqlText.withoutFinalSemicolons(job.sql()),
                        H2Parameters.of(job.statement()),
                        job.statement().getLargeMaxRows(),
                        job.settings());
    }
}
