package dev.millrace.driver.route;

import dev.millrace.driver.config.Mode;
import dev.millrace.driver.config.Settings;
import dev.millrace.driver.explain.Inspection;
import dev.millrace.driver.h2.H2Results;
import dev.millrace.driver.h2.ReadableTables;
import dev.millrace.driver.history.ShapeHistory;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.optimize.Route;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of routing that depends on where the database is: in this JVM, or behind a server. */
interface Backend {
    /**
     * One execution of a query, as far as triage needs it.
     *
     * @param statement H2's own, with its parameters and row limit
     * @param sql without JDBC escapes
     * @param paged whether the text or the statement limits the rows, so that they may be one page of several
     */
    record Query(Statement statement, String sql, QueryOutline outline, ShapeHistory history, boolean paged) {}

    /**
     * An execution that Millrace works on.
     *
     * @param settings with the mode that holds for this query
     */
    record Job(Query query, Settings settings, CancelToken token) {
        Statement statement() {
            return query.statement();
        }

        String sql() {
            return query.sql();
        }

        Job on(Statement other) {
            return new Job(new Query(other, sql(), query.outline(), query.history(), query.paged()), settings, token);
        }

        Job withMode(Mode mode) {
            return new Job(query, settings.withMode(mode), token);
        }
    }

    /** What to do with a query. */
    sealed interface Choice {}

    /** What triage can settle a query with. */
    sealed interface Triaged {}

    /**
     * The original text runs in H2.
     *
     * @param afterRun is told how many nanoseconds that took
     */
    record Declined(String reason, LongConsumer afterRun) implements Choice, Triaged {
        Declined(String reason) {
            this(reason, nanos -> {});
        }
    }

    /**
     * A plan answers the query.
     *
     * @param run throws if it cannot, and then holds no memory
     */
    record Accepted(Supplier<Answer> run) implements Choice {}

    /** The rows of an accepted query, and how they came about. */
    record Answer(Route route, String reason, H2Results.Result rows) implements Triaged {}

    /** Keeps other threads off the connection. Needed for {@link #isIdle}, choosing, running and explaining. */
    void lock();

    void unlock();

    /** Whether the connection is open and can start a statement. */
    boolean isIdle();

    boolean isAdmin();

    /** In mode auto, settles in a fraction of a microsecond the queries that are plainly H2's or repeated; else null. */
    @Nullable
    Triaged triage(Query query) throws SQLException;

    /** The session's time-out if it is known without asking a server, else 0. */
    int timeoutMillis();

    Choice choose(Job job) throws SQLException;

    /** Runs the original text after a job that was declined, within what that has left of the time-out. */
    boolean runOriginal(Router.Original original, long spentNanos) throws SQLException;

    /** For EXPLAIN, why the query would go to H2 without being planned; nothing if it would be planned. */
    Optional<String> verdict(Job job) throws SQLException;

    /**
     * Plans a query afresh for EXPLAIN, and sees to it that its next run does as the result says.
     *
     * @param observers gives one for each time that the query is planned; the last plan counts
     */
    Inspection inspect(Job job, Supplier<Optimizer.Observer> observers) throws SQLException;

    /** The tables that the column store may hold and the user may read. */
    List<ReadableTables.Entry> readableTables();

    /** Called on another thread once the running job's token is cancelled, to stop whatever does not watch that. */
    void interrupt();

    /** Called after a job was cancelled, so that the cancellation hits no later statement. */
    void clearCancellation();

    void forgetPlans();

    /** Drops what was kept for the connection, which is closed by now. */
    void close();
}
