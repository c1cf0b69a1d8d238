package dev.millrace.driver.route;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.cache.PlanCache;
import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.config.Mode;
import dev.millrace.driver.config.Setting;
import dev.millrace.driver.config.Settings;
import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Results;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.StatementScope;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.optimize.Route;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one connection, each in H2 or in the engine, and remembers what happened to the last query. */
public final class Router {

    private final Connection connection;
    private final @Nullable H2Session session;
    private final String unavailable;
    private final Supplier<Engine> engine;
    private final PlanCache plans = new PlanCache();
    private volatile Settings settings;
    private volatile @Nullable QueryRecord lastQuery;
    private volatile @Nullable Running running;
    private volatile boolean usedEngine;

    /** Runs the original text on H2's statement. */
    public interface Original {
        /** Whether there is a result set, as {@link Statement#execute} says. */
        boolean run() throws SQLException;
    }

    private record Running(Statement statement, CancelToken token) {}

    /** Why a query is left to H2, and the key of the decision if cost made it. */
    private record Declined(String reason, PlanCache.@Nullable Key key) {}

    /**
     * @param connection H2's own
     * @param engine is asked only once a query needs it
     */
    public Router(Connection connection, Settings settings, Supplier<Engine> engine) {
        Optional<String> problem = H2Session.problem(connection);
        this.connection = connection;
        this.session = problem.isPresent() ? null : new H2Session(connection);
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
            current.token().cancel();
        }
    }

    /** Stops a running query, closes H2's connection, and drops what was kept for it. */
    public void close() throws SQLException {
        Running current = running;
        if (current != null) {
            current.token().cancel();
        }
        try {
            connection.close();
        } finally {
            plans.clear();
            if (usedEngine) {
                engine.get().sweep();
            }
        }
    }

    Optional<QueryRecord> lastQuery() {
        return Optional.ofNullable(lastQuery);
    }

    void set(Setting setting, String value) throws SQLException {
        Settings changed = settings.with(setting, value);
        if (setting == Setting.MEMORY) {
            if (session != null && !session.isAdmin()) {
                throw H2Results.adminRightsRequired();
            }
            engine.get().budget().setLimit(changed.memory().orElseThrow());
        }
        settings = changed;
        plans.clear();
    }

    /** The route that a query would take now, its reason, and the plan. Nothing is run. */
    String explain(Request request) throws SQLException {
        String sql = translated(request);
        // This raises H2's own exception for invalid SQL or missing rights.
        connection.prepareStatement(sql).close();
        String refusal = refusal(request);
        if (refusal != null) {
            return Explanation.ofRefusal(refusal);
        }
        H2Session local = requireNonNull(session);
        local.lock();
        try {
            boolean cheap = mode(request) == Mode.AUTO && Triage.isCheap(local, request.statement(), sql);
            return cheap
                    ? Explanation.ofRefusal(Reasons.CHEAP)
                    : Explanation.of(plan(local, request, sql), mode(request));
        } catch (RuntimeException | StackOverflowError failure) {
            return Explanation.ofRefusal(Fallback.reason(failure));
        } finally {
            local.unlock();
        }
    }

    /** Null if the engine has answered. */
    private @Nullable Declined tryEngine(Request request, long start) throws SQLException {
        String refusal = refusal(request);
        if (refusal != null) {
            return new Declined(refusal, null);
        }
        H2Session local = requireNonNull(session);
        CancelToken token = new CancelToken();
        local.lock();
        try {
            if (!local.isIdle()) {
                return new Declined(Reasons.NESTED, null);
            }
            running = new Running(request.statement(), token);
            Declined declined = planAndRun(local, request, token, start);
            if (declined != null) {
                token.check();
            }
            return declined;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
            if (failure instanceof QueryCancelledException
                    || (failure instanceof H2FailureException inH2 && inH2.isCancellation())
                    || token.isCancelled()) {
                local.clearCancellation();
                lastQuery = new QueryRecord(Route.ENGINE, Reasons.CANCELLED, 0, System.nanoTime() - start, -1);
                throw H2Results.cancelled();
            }
            return new Declined(Fallback.reason(failure), null);
        } finally {
            running = null;
            local.unlock();
        }
    }

    private @Nullable Declined planAndRun(H2Session local, Request request, CancelToken token, long start)
            throws SQLException {
        Statement statement = request.statement();
        String sql = translated(request);
        boolean triaged = mode(request) == Mode.AUTO;
        // A prepared statement has been through H2's parser already; for a plain one, a cached plan spares it that.
        if (triaged && statement instanceof PreparedStatement && Triage.isCheap(local, statement, sql)) {
            return new Declined(Reasons.CHEAP, null);
        }

        PlanCache.Key key = new PlanCache.Key(
                Triage.withoutComments(sql), local.parameters(statement), statement.getLargeMaxRows());
        PlannedQuery query = plans.find(key, local.stamp()).orElse(null);
        if (query == null) {
            if (triaged && !(statement instanceof PreparedStatement) && Triage.isCheap(local, statement, sql)) {
                return new Declined(Reasons.CHEAP, null);
            }
            query = plan(local, request, sql).query();
            plans.put(key, query, System.nanoTime() - start);
        }
        String reason = Reasons.of(query.decision(), mode(request));
        if (query.decision().route() == Route.H2) {
            return new Declined(reason, query.decision().holdsForAnyValues() ? null : key);
        }
        long planned = System.nanoTime();
        // H2 closes the previous result before it starts, and that may be holding much memory.
        statement.getMoreResults();
        RowSet rows;
        try (StatementScope scope = local.openStatement(sql, query.tables().values(), token)) {
            if (!query.facts().holdAt(local.stamp())) {
                return new Declined(Reasons.SCHEMA_CHANGED, null);
            }
            rows = engine.get().run(query, scope, new Workers(settings.threads(), token));
        }
        H2Results.setRows(statement, query.prepared().columns(), rows);
        lastQuery = new QueryRecord(
                query.decision().route(), reason, planned - start, System.nanoTime() - planned, rows.size());
        return null;
    }

    private QueryPlanner.Result plan(H2Session local, Request request, String sql) throws SQLException {
        usedEngine = true;
        engine.get().sweep();
        return new QueryPlanner(local, engine.get())
                .plan(
                        sql,
                        local.parameters(request.statement()),
                        request.statement().getLargeMaxRows(),
                        settings.withMode(mode(request)));
    }

    private void finishInH2(Declined declined, long planningNanos, long executionNanos, long rows) {
        lastQuery = new QueryRecord(Route.H2, declined.reason(), planningNanos, executionNanos, rows);
        if (declined.key() != null) {
            plans.ranInH2(declined.key(), executionNanos);
        }
    }

    /** What rules the engine out before the query is looked at. */
    private @Nullable String refusal(Request request) throws SQLException {
        if (!request.text().mayBeQuery()) {
            return Reasons.NOT_A_SELECT;
        }
        if (mode(request) == Mode.OFF) {
            return Reasons.OFF;
        }
        if (session == null) {
            return unavailable;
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
