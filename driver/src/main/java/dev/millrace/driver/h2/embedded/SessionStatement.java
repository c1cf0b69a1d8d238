package dev.millrace.driver.h2.embedded;

import dev.millrace.driver.h2.EngineCommand;
import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Internals;
import dev.millrace.driver.policy.Step;
import dev.millrace.executor.task.CancelToken;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.h2.api.DatabaseEventListener;
import org.h2.api.ErrorCode;
import org.h2.command.CommandContainer;
import org.h2.engine.Database;
import org.h2.engine.DbObject;
import org.h2.engine.QueryStatisticsData;
import org.h2.engine.Session;
import org.h2.engine.SessionLocal;
import org.h2.expression.Parameter;
import org.h2.jdbc.JdbcPreparedStatement;
import org.h2.message.DbException;
import org.h2.message.Trace;
import org.jspecify.annotations.Nullable;

/**
 * Makes all attempts at one query a single statement to whoever watches H2: it is announced, traced and committed once,
 * has one time-out, and can be cancelled throughout. An attempt that is given up leaves nothing behind. Apart from
 * {@link #cancel}, its methods need the session to be locked.
 */
public final class SessionStatement implements AutoCloseable {
    private final Database database;
    private final SessionLocal session;
    private final Statement statement;
    private final String sql;
    private final CancelToken cancelled;
    private final long start;
    private final long timeoutNanos;

    private boolean announced;
    private boolean commitOwed;

    /** Guarded by this. While it is set, the session's time of cancellation is this statement's to change. */
    private boolean armed;

    /**
     * @param statement H2's own
     * @param start when the application called, by {@link System#nanoTime}
     */
    SessionStatement(Database database, SessionLocal session, Statement statement, String sql, long start) {
        long timeout = TimeUnit.MILLISECONDS.toNanos(session.getQueryTimeout());
        this.database = database;
        this.session = session;
        this.statement = statement;
        this.sql = sql;
        this.start = start;
        this.timeoutNanos = timeout;
        this.cancelled = timeout == 0 ? new CancelToken() : new CancelToken(() -> System.nanoTime() - start >= timeout);
    }

    /** Tells of the user's cancel and time-out, which are final. */
    public CancelToken cancelled() {
        return cancelled;
    }

    /** May be called from any thread. */
    public synchronized void cancel() {
        cancelled.cancel();
        if (armed) {
            session.cancel();
        }
    }

    /** Does work that needs no snapshot, so that other sessions can see the query and cancel it. */
    public <T> T whilePlanning(CancelToken token, Supplier<T> work) {
        H2FailureException.guard(() -> H2Internals.setCurrentCommand(session, command(null, token)));
        try {
            return work.get();
        } finally {
            H2FailureException.guard(() -> H2Internals.setCurrentCommand(session, null));
            H2Internals.setCancelTime(session, 0);
        }
    }

    /** Tells H2's listener, trace and statistics that the query has been answered. */
    public void answered(long rows) {
        announce();
        if (session.getTrace().isInfoEnabled()) {
            long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            session.getTrace().infoSQL(sql, Trace.formatParams(parameters()), rows, millis);
        }
        QueryStatisticsData statistics = database.getQueryStatistics() ? database.getQueryStatisticsData() : null;
        if (statistics != null) {
            statistics.update(sql, System.nanoTime() - start, rows);
        }
        database.setProgress(DatabaseEventListener.STATE_STATEMENT_END, sql, 0, 0);
    }

    /** Reports an error as H2 does with one that ends a statement, and returns it for the application. */
    public SQLException failed(H2FailureException failure) {
        DbException error = failure.error().addSQL(sql);
        if (!session.isClosed()) {
            database.exceptionThrown(error.getSQLException(), sql);
            if (error.getErrorCode() == ErrorCode.OUT_OF_MEMORY) {
                // H2's own state may be broken, and this is what it does about that.
                commitOwed = false;
                database.shutdownImmediately();
            }
        }
        session.getTrace().error(error.getSQLException(), "exception");
        return error.getSQLException();
    }

    /** H2 is about to run the text by its own means, and will commit when it sees fit. */
    public void handOver() {
        commitOwed = false;
    }

    /** Commits under auto-commit. That empties or drops temporary tables, so it comes after the last attempt. */
    @Override
    public void close() throws SQLException {
        if (commitOwed) {
            commitOwed = false;
            try {
                if (session.isOpen() && session.getAutoCommit()) {
                    session.commit(false);
                }
            } catch (DbException e) {
                throw e.getSQLException();
            }
        }
    }

    /**
     * Starts an attempt: H2 pins the tables as it would for the original, at the session's isolation level. Whatever
     * happens, {@link #endAttempt} must follow.
     *
     * @param deadline in nanoseconds from now. H2's joins look only at the session's time of cancellation
     */
    EngineCommand startAttempt(Set<DbObject> tables, CancelToken token, long deadline) {
        EngineCommand command = command(tables, token);
        session.waitIfExclusiveModeEnabled();
        commitOwed = true;
        session.startStatementWithinTransaction(command);
        database.checkPowerOff();
        announce();
        arm(deadline);
        return command;
    }

    void endAttempt() {
        synchronized (this) {
            armed = false;
            H2Internals.setCancelTime(session, 0);
        }
        session.endStatement();
    }

    /** Some of H2's values look for the session on their thread. */
    <T> T onThisThread(Supplier<T> work) {
        Session previous = session.setThreadLocalSession();
        try {
            return work.get();
        } finally {
            session.resetThreadLocalSession(previous);
        }
    }

    private synchronized void arm(long deadline) {
        armed = true;
        long now = System.nanoTime();
        long left = timeoutNanos == 0 ? deadline : Math.min(deadline, timeoutNanos - (now - start));
        // H2 reads 0 as no time at all.
        H2Internals.setCancelTime(session, left == Step.NO_DEADLINE ? 0 : (now + left) | 1);
        cancelled.check();
    }

    private void announce() {
        if (!announced) {
            announced = true;
            database.setProgress(DatabaseEventListener.STATE_STATEMENT_START, sql, 0, 0);
        }
    }

    private EngineCommand command(@Nullable Set<DbObject> tables, CancelToken token) {
        return new EngineCommand(session, sql, parameters(), tables, token, this::cancel);
    }

    @SuppressWarnings("NonApiType") // H2 takes no other list.
    private ArrayList<Parameter> parameters() {
        return statement instanceof JdbcPreparedStatement prepared
                        && H2Internals.command(prepared) instanceof CommandContainer command
                ? H2Internals.prepared(command).getParameters()
                : new ArrayList<>();
    }
}
