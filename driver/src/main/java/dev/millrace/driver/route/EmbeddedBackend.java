package dev.millrace.driver.route;

import dev.millrace.driver.config.Mode;
import dev.millrace.driver.explain.Inspection;
import dev.millrace.driver.h2.H2Library;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.ReadableTables;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.optimize.Route;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves a database in this JVM, over the column store and inside a statement of H2's own. */
final class EmbeddedBackend implements Backend {
    private final H2Session session;
    private final Supplier<Engine> engine;
    private final Triage triage;

    /** Null until a query needs planning. */
    private volatile @Nullable EmbeddedRouting routing;

    EmbeddedBackend(H2Session session, Supplier<Engine> engine) {
        this.session = session;
        this.engine = engine;
        this.triage = new Triage(session);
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
    public @Nullable Triaged triage(Query query) throws SQLException {
        EmbeddedRouting used = routing;
        Answer reused = used == null || query.history().lastRoute() == Route.H2 ? null : used.reuseAtOnce(query);
        return reused != null ? reused : byPlanOfH2(query);
    }

    @Override
    public int timeoutMillis() {
        return session.queryTimeout();
    }

    @Override
    public Choice choose(Job job) throws SQLException {
        H2Library.requireEngine();
        SchemaRace race = new SchemaRace(session);
        try {
            return race.covering(routing().choose(job));
        } catch (RuntimeException failure) {
            throw race.explained(failure);
        }
    }

    @Override
    public boolean runOriginal(Router.Original original, long spentNanos) throws SQLException {
        int timeout = session.queryTimeout();
        long spentMillis = TimeUnit.NANOSECONDS.toMillis(spentNanos);
        if (timeout == 0 || spentMillis == 0) {
            return original.run();
        }
        session.lock();
        try {
            session.setQueryTimeout((int) Math.max(1, timeout - spentMillis));
            return original.run();
        } finally {
            session.setQueryTimeout(timeout);
            session.unlock();
        }
    }

    @Override
    public Optional<String> verdict(Job job) {
        return job.settings().mode() == Mode.AUTO
                ? Optional.ofNullable(byPlanOfH2(job.query()))
                        .or(() -> routing().recentFailure(job))
                        .map(Declined::reason)
                : Optional.empty();
    }

    @Override
    public Inspection inspect(Job job, Supplier<Optimizer.Observer> observers) throws SQLException {
        return routing().inspect(job, observers);
    }

    @Override
    public List<ReadableTables.Entry> readableTables() {
        session.lock();
        try {
            return session.readableTables().list();
        } finally {
            session.unlock();
        }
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
        EmbeddedRouting used = routing;
        if (used != null) {
            used.clear();
        }
    }

    @Override
    public void close() {
        EmbeddedRouting used = routing;
        if (used != null) {
            used.clear();
            engine.get().sweep();
        }
    }

    private @Nullable Declined byPlanOfH2(Query query) {
        session.beforeExecution(query.statement());
        return triage.goesFirst(query) ? triage.verdict(query) : null;
    }

    private EmbeddedRouting routing() {
        EmbeddedRouting known = routing;
        if (known == null) {
            known = new EmbeddedRouting(session, engine.get(), triage);
            routing = known;
        }
        return known;
    }
}
