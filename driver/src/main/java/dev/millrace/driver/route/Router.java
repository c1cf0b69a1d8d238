package dev.millrace.driver.route;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.config.Mode;
import dev.millrace.driver.config.Setting;
import dev.millrace.driver.config.Settings;
import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Library;
import dev.millrace.driver.h2.H2Results;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.RemoteSession;
import dev.millrace.driver.route.Backend.Declined;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.optimize.Route;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one connection, each in H2 or in the engine, and remembers what happened to the last query. */
public final class Router {

    private final Connection connection;
    private final @Nullable Backend backend;
    private final String unavailable;
    private final Supplier<Engine> engine;

    private volatile Settings settings;
    private volatile @Nullable QueryRecord lastQuery;
    private volatile @Nullable Running running;

    /** Runs the original text on H2's statement. */
    public interface Original {
        /** Whether there is a result set, as {@link Statement#execute} says. */
        boolean run() throws SQLException;
    }

    private record Running(Statement statement, CancelToken token) {}

    /**
     * @param connection H2's own
     * @param engine is asked only once a query needs it
     */
    public Router(Connection connection, Settings settings, Supplier<Engine> engine) {
        Optional<String> problem = H2Library.problem();
        this.connection = connection;
        this.backend = problem.isPresent() ? null : backend(connection, engine);
        this.unavailable = problem.orElse("");
        this.engine = engine;
        this.settings = settings;
        settings.memory().ifPresent(bytes -> engine.get().budget().setLimit(bytes));
    }

    /** Leaves the outcome on the request's statement, and tells whether that is a result set. */
    public boolean execute(Request request, Original original) throws SQLException {
        if (request.text().isCommand()) {
            return new CommandRunner(this, request).run();
        }
        long start = System.nanoTime();
        Declined declined = tryEngine(request, start);
        if (declined == null) {
            return true;
        }
        long planned = System.nanoTime();
        boolean isQuery = request.text().mayBeQuery();
        long rows = -1;
        try {
            isQuery = original.run();
            rows = isQuery ? H2Results.rowCount(request.statement().getResultSet()) : -1;
            return isQuery;
        } finally {
            if (isQuery) {
                finishInH2(declined, planned - start, System.nanoTime() - planned, rows);
            }
        }
    }

    /** Stops the engine if it is working for this statement of H2's. */
    public void cancel(Statement statement) {
        Running current = running;
        if (current != null && current.statement() == statement) {
            stop(current);
        }
    }

    /** Stops a running query, closes H2's connection, and drops what was kept for it. */
    public void close() throws SQLException {
        Running current = running;
        if (current != null) {
            stop(current);
        }
        try {
            connection.close();
        } finally {
            if (backend != null) {
                backend.close();
            }
        }
    }

    Optional<QueryRecord> lastQuery() {
        return Optional.ofNullable(lastQuery);
    }

    void set(Setting setting, String value) throws SQLException {
        Settings changed = settings.with(setting, value);
        if (setting == Setting.MEMORY) {
            if (backend != null && !backend.isAdmin()) {
                throw H2Results.adminRightsRequired();
            }
            engine.get().budget().setLimit(changed.memory().orElseThrow());
        }
        settings = changed;
        if (backend != null) {
            backend.forgetPlans();
        }
    }

    /** The route that a query would take now, its reason, and the plan. Nothing is run. */
    String explain(Request request) throws SQLException {
        // This raises H2's own exception for invalid SQL or missing rights.
        connection.prepareStatement(translated(request)).close();
        String refusal = refusal(request);
        if (refusal != null) {
            return Explanation.ofRefusal(refusal);
        }
        Backend target = requireNonNull(backend);
        target.lock();
        try {
            return target.explain(job(request, new CancelToken()));
        } catch (RuntimeException | StackOverflowError failure) {
            return Explanation.ofRefusal(Fallback.reason(failure));
        } finally {
            target.unlock();
        }
    }

    /** Null if the engine has answered. */
    private @Nullable Declined tryEngine(Request request, long start) throws SQLException {
        String refusal = refusal(request);
        if (refusal != null) {
            return new Declined(refusal);
        }
        Backend target = requireNonNull(backend);
        CancelToken token = new CancelToken();
        target.lock();
        try {
            if (!target.isIdle()) {
                return new Declined(Reasons.NESTED);
            }
            running = new Running(request.statement(), token);
            Declined declined = planAndRun(target, job(request, token), start);
            if (declined != null) {
                token.check();
            }
            return declined;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
            if (failure instanceof QueryCancelledException
                    || (failure instanceof H2FailureException inH2 && inH2.isCancellation())
                    || token.isCancelled()) {
                target.clearCancellation();
                lastQuery = new QueryRecord(Route.ENGINE, Reasons.CANCELLED, 0, System.nanoTime() - start, -1);
                throw H2Results.cancelled();
            }
            return new Declined(Fallback.reason(failure));
        } finally {
            running = null;
            target.unlock();
        }
    }

    private @Nullable Declined planAndRun(Backend target, Backend.Job job, long start) throws SQLException {
        Backend.Choice choice = target.choose(job);
        if (!(choice instanceof Backend.Accepted accepted)) {
            return (Declined) choice;
        }
        long planned = System.nanoTime();
        // H2 closes the previous result before it starts, and that may be holding much memory.
        job.statement().getMoreResults();
        RowSet rows = accepted.run().get();
        H2Results.setRows(job.statement(), accepted.columns(), rows);
        String reason = Reasons.of(accepted.decision(), job.settings().mode());
        lastQuery = new QueryRecord(
                accepted.decision().route(), reason, planned - start, System.nanoTime() - planned, rows.size());
        return null;
    }

    private static Backend backend(Connection connection, Supplier<Engine> engine) {
        return RemoteSession.isRemote(connection)
                ? new RemoteBackend(new RemoteSession(connection), engine)
                : new EmbeddedBackend(new H2Session(connection), engine);
    }

    private Backend.Job job(Request request, CancelToken token) throws SQLException {
        return new Backend.Job(request.statement(), translated(request), settings.withMode(mode(request)), token);
    }

    private void stop(Running query) {
        query.token().cancel();
        requireNonNull(backend).interrupt();
    }

    private void finishInH2(Declined declined, long planningNanos, long executionNanos, long rows) {
        lastQuery = new QueryRecord(Route.H2, declined.reason(), planningNanos, executionNanos, rows);
        declined.afterRun().accept(executionNanos);
    }

    /** What rules the engine out before the query is looked at. */
    private @Nullable String refusal(Request request) throws SQLException {
        if (!request.text().mayBeQuery()) {
            return Reasons.NOT_A_SELECT;
        }
        if (mode(request) == Mode.OFF) {
            return Reasons.OFF;
        }
        if (backend == null) {
            return unavailable;
        }
        if (request.boundElsewhere()) {
            return Reasons.BOUND_ELSEWHERE;
        }
        return request.statement().getResultSetConcurrency() == ResultSet.CONCUR_UPDATABLE ? Reasons.UPDATABLE : null;
    }

    /** A hint overrides the setting, unless that is off: it must stay a sure way to turn Millrace off. */
    private Mode mode(Request request) {
        return settings.mode() == Mode.OFF
                ? Mode.OFF
                : request.text().hintedMode().orElse(settings.mode());
    }

    private String translated(Request request) throws SQLException {
        String sql = request.text().sql();
        return request.escapeProcessing() && sql.indexOf('{') >= 0 ? connection.nativeSQL(sql) : sql;
    }
}
