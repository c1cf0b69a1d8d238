package dev.millrace.driver.route;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.config.Mode;
import dev.millrace.driver.config.Setting;
import dev.millrace.driver.config.Settings;
import dev.millrace.driver.h2.H2Library;
import dev.millrace.driver.h2.H2Results;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.Login;
import dev.millrace.driver.h2.ReadableTables;
import dev.millrace.driver.h2.RemoteSession;
import dev.millrace.driver.h2.RemoteTransaction;
import dev.millrace.driver.history.QueryLog;
import dev.millrace.driver.history.QueryRecord;
import dev.millrace.driver.history.ShapeHistory;
import dev.millrace.driver.history.Workload;
import dev.millrace.driver.route.Backend.Declined;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.optimize.Route;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one connection, each in H2 or in the engine, and remembers what happened to the last query. */
public final class Router {

    private final Connection connection;
    private final @Nullable Backend backend;
    private final OpenResults openResults;
    private final Supplier<Engine> engine;

    private final QueryLog log;
    private final RecentTexts texts = new RecentTexts();
    private volatile Settings settings;

    private volatile @Nullable Running running;
    private volatile @Nullable Explainer explaining;

    /** Runs the original text on H2's statement. */
    public interface Original {
        /** Whether there is a result set, as {@link Statement#execute} says. */
        boolean run() throws SQLException;
    }

    private record Running(Statement statement, CancelToken token) {}

    /**
     * @param connection H2's own
     * @param engine is asked only once a query needs it
     * @param transaction null for a database in this JVM
     */
    public Router(
            Connection connection,
            Settings settings,
            Supplier<Engine> engine,
            OpenResults openResults,
            @Nullable RemoteTransaction transaction)
            throws SQLException {
        this.openResults = openResults;
        this.connection = connection;
        this.backend = H2Library.problem().isPresent() ? null : backend(connection, engine, transaction);
        this.engine = engine;
        this.settings = settings;
        Login login = Login.of(connection);
        this.log = new QueryLog(login.database(), new Workload.User(login.user(), login.userIdentity()));
    }

    /**
     * Reads the start of a text, unless the connection has just done so.
     *
     * @throws SQLException if it is one of Millrace's own statements, and malformed
     */
    public SqlStatement read(@Nullable String sql) throws SQLException {
        return texts.of(sql);
    }

    /** Leaves the outcome on the request's statement, and tells whether that is a result set. */
    public boolean execute(Request request, Original original) throws SQLException {
        SqlStatement text = request.text();
        if (text.isCommand()) {
            return new CommandRunner(this, request).run();
        }
        if (text.isPlainExplain() && new CommandRunner(this, request).explain()) {
            return true;
        }
        long start = System.nanoTime();
        if (!text.mayBeQuery()) {
            return runOther(request.statement(), original, start);
        }
        Backend.Query query = query(request);
        Backend.Triaged triaged = triage(request, query);
        if (triaged instanceof Declined quick) {
            return runInH2(query, quick, original, start, start);
        }
        if (triaged instanceof Backend.Answer reused) {
            deliver(query, reused, start, start);
            return true;
        }
        Backend target = requireNonNull(backend);
        Declined declined = tryEngine(query, mode(request), start);
        long planned = System.nanoTime();
        return declined == null
                || runInH2(query, declined, () -> target.runOriginal(original, planned - start), start, planned);
    }

    /** Stops the engine if it is working for this statement of H2's. */
    public void cancel(Statement statement) {
        Running current = running;
        if (current != null && current.statement() == statement) {
            stop(current);
        }
        Explainer explainer = explaining;
        if (explainer != null && explainer.serves(statement)) {
            explainer.cancel();
        }
    }

    /** Stops a running query, closes H2's connection, and drops what was kept for it. */
    public void close() throws SQLException {
        Running current = running;
        if (current != null) {
            stop(current);
        }
        Explainer explainer = explaining;
        if (explainer != null) {
            explainer.cancel();
        }
        try {
            connection.close();
        } finally {

            log.close();
            if (backend != null) {
                backend.close();
            }
        }
    }

    Optional<QueryRecord> lastQuery() {
        return log.last();
    }

    /** The shapes of the user's queries on this database, and for an admin those of all users; slowest first. */
    List<ShapeHistory.Summary> shapes() {
        return log.shapes(backend != null && backend.isAdmin());
    }

    void set(Setting setting, String value) throws SQLException {
        Settings changed = settings.with(setting, value);
        if (setting == Setting.MEMORY) {
            BudgetRights.change(
                    connection, engine.get().budget(), changed.memory().orElseThrow());
        }
        settings = changed;
        if (backend != null) {
            backend.forgetPlans();
        }
    }

    /** Nothing for a plain EXPLAIN that is H2's to answer. */
    Optional<String> explain(Request request, MillraceCommand.Explain command) throws SQLException {
        CancelToken token = backend == null ? new CancelToken() : newToken(backend, System.nanoTime());
        Explainer explainer = new Explainer(command, request.statement(), translated(request), backend, token);
        explaining = explainer;
        try {
            H2Library.checkEngine();
            String refusal = refusal(request);
            return refusal == null
                    ? explainer.explain(new Backend.Job(query(request), settings.withMode(mode(request)), token))
                    : explainer.explainRefusal(refusal);
        } finally {
            explaining = null;
        }
    }

    Settings settings() {
        return settings;
    }

    Engine engine() {
        return engine.get();
    }

    List<ReadableTables.Entry> readableTables() {
        return backend == null ? List.of() : backend.readableTables();
    }

    private static CancelToken newToken(Backend target, long start) {
        long timeout = TimeUnit.MILLISECONDS.toNanos(target.timeoutMillis());
        return new CancelToken(() -> timeout > 0 && System.nanoTime() - start >= timeout);
    }

    private boolean runOther(Statement statement, Original original, long start) throws SQLException {
        boolean hasRows = original.run();
        if (hasRows) {
            long rows = H2Results.rowCount(statement.getResultSet());
            log.addOther(new QueryRecord(Route.H2, Reasons.NOT_A_SELECT, 0, System.nanoTime() - start, rows));
        }
        return hasRows;
    }

    private boolean runInH2(Backend.Query query, Declined declined, Original original, long start, long planned)
            throws SQLException {
        long rows = -1;
        try {
            boolean hasRows = original.run();
            rows = hasRows ? H2Results.rowCount(query.statement().getResultSet()) : -1;
            return hasRows;
        } finally {
            long nanos = System.nanoTime() - planned;
            report(query, new QueryRecord(Route.H2, declined.reason(), planned - start, nanos, rows));
            declined.afterRun().accept(nanos);
        }
    }

    /** Null if the query needs a closer look. Every query comes this way, so it has to stay quick. */
    private Backend.@Nullable Triaged triage(Request request, Backend.Query query) throws SQLException {
        String refusal = refusal(request);
        if (refusal != null) {
            return new Declined(refusal);
        }
        Backend target = requireNonNull(backend);
        target.lock();
        try {
            if (!target.isIdle()) {
                return new Declined(Reasons.NESTED);
            }
            return mode(request) == Mode.AUTO ? target.triage(query) : null;
        } catch (RuntimeException | StackOverflowError | LinkageError failure) {
            return new Declined(Fallback.reason(failure));
        } finally {
            target.unlock();
        }
    }

    /** Null if the query is answered. */
    private @Nullable Declined tryEngine(Backend.Query query, Mode mode, long start) throws SQLException {
        Backend target = requireNonNull(backend);
        CancelToken token = newToken(target, start);
        target.lock();
        try {
            if (!target.isIdle()) {
                return new Declined(Reasons.NESTED);
            }
            running = new Running(query.statement(), token);
            Declined declined = planAndRun(target, new Backend.Job(query, settings.withMode(mode), token), start);
            if (declined != null) {
                token.check();
            }
            return declined;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
            if (Fallback.isCancellation(failure, token)) {
                target.clearCancellation();
                report(query, new QueryRecord(Route.ENGINE, Reasons.CANCELLED, 0, System.nanoTime() - start, -1));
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
        deliver(job.query(), accepted.run().get(), start, planned);
        return null;
    }

    private void deliver(Backend.Query query, Backend.Answer answer, long start, long planned) throws SQLException {
        answer.rows().spilled().ifPresent(openResults::add);
        long rows = answer.rows().putOn(query.statement());
        report(
                query,
                new QueryRecord(answer.route(), answer.reason(), planned - start, System.nanoTime() - planned, rows));
    }

    private void report(Backend.Query query, QueryRecord outcome) {
        log.add(outcome, query.history(), settings.slowQueryMillis());
    }

    private static Backend backend(
            Connection connection, Supplier<Engine> engine, @Nullable RemoteTransaction transaction) {
        return transaction != null
                ? new RemoteBackend(new RemoteSession(connection, transaction), engine)
                : new EmbeddedBackend(new H2Session(connection), engine);
    }

    private Backend.Query query(Request request) throws SQLException {
        SqlStatement text = request.text();
        boolean paged = text.outline().limited() || request.statement().getLargeMaxRows() > 0;
        return new Backend.Query(request.statement(), translated(request), text.outline(), text.history(log), paged);
    }

    private void stop(Running query) {
        query.token().cancel();
        requireNonNull(backend).interrupt();
    }

    /** What rules the engine out before the query is looked at. */
    private @Nullable String refusal(Request request) throws SQLException {
        if (!request.text().mayBeQuery()) {
            return Reasons.NOT_A_SELECT;
        }
        if (mode(request) == Mode.OFF) {
            return Reasons.OFF;
        }
        if (H2Library.problem().isPresent()) {
            return H2Library.problem().get();
        }
        if (request.text().outline().excess() != null) {
            return request.text().outline().excess();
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
        return request.escapeProcessing() && request.text().hasEscapes() ? connection.nativeSQL(sql) : sql;
    }
}
