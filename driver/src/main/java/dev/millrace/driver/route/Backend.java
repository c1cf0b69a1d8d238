package dev.millrace.driver.route;

import dev.millrace.driver.config.Settings;
import dev.millrace.driver.h2.ResultColumn;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.optimize.Decision;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** The part of routing that depends on where the database is: in this JVM, or behind a server. */
interface Backend {
    /**
     * One execution of a query.
     *
     * @param statement H2's own, with its parameters and row limit
     * @param sql without JDBC escapes
     * @param settings with the mode that holds for this query
     */
    record Job(Statement statement, String sql, Settings settings, CancelToken token) {}

    /** What to do with a query. */
    sealed interface Choice {}

    /**
     * The original text runs in H2.
     *
     * @param afterRun is told how many nanoseconds that took
     */
    record Declined(String reason, LongConsumer afterRun) implements Choice {
        Declined(String reason) {
            this(reason, nanos -> {});
        }
    }

    /**
     * A plan answers the query.
     *
     * @param run throws if it cannot, and then holds no memory
     */
    record Accepted(Decision decision, List<ResultColumn> columns, Supplier<RowSet> run) implements Choice {}

    /** Keeps other threads off the connection. Needed for {@link #isIdle}, choosing, running and explaining. */
    void lock();

    void unlock();

    /** Whether the connection is open and can start a statement. */
    boolean isIdle();

    boolean isAdmin();

    Choice choose(Job job) throws SQLException;

    /** The text of EXPLAIN MILLRACE. The query does not run. */
    String explain(Job job) throws SQLException;

    /** Called on another thread once the running job's token is cancelled, to stop whatever does not watch that. */
    void interrupt();

    /** Called after a job was cancelled, so that the cancellation hits no later statement. */
    void clearCancellation();

    void forgetPlans();

    /** Drops what was kept for the connection, which is closed by now. */
    void close();
}
