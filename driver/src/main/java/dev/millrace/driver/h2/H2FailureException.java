package dev.millrace.driver.h2;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.planner.type.FallbackException;
import dev.millrace.planner.type.ReasonCode;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.h2.api.ErrorCode;
import org.h2.message.DbException;
import org.h2.mvstore.MVStoreException;

/** H2's own code refused something that Millrace asked of it. The original text then runs in H2, which has the last word. */
public final class H2FailureException extends FallbackException {
    private static final long serialVersionUID = 1L;

    /** The message has only the SQLState, because H2's may quote data. */
    public H2FailureException(DbException cause) {
        super(
                ReasonCode.H2_ERROR,
                "H2 raised " + cause.getSQLException().getSQLState() + " on the engine's route",
                cause);
    }

    /** What H2 raises for a cancelled or timed-out statement. */
    public static H2FailureException cancellation() {
        return new H2FailureException(DbException.get(ErrorCode.STATEMENT_WAS_CANCELED));
    }

    /** Whether H2 has noticed a cancellation, a time-out or a deadline. */
    public boolean isCancellation() {
        return error().getErrorCode() == ErrorCode.STATEMENT_WAS_CANCELED;
    }

    /** Whether the original text has met its fate: running it now would wait a second time, or find its session ended. */
    public boolean isFinal() {
        int code = error().getErrorCode();
        return code == ErrorCode.LOCK_TIMEOUT_1
                || code == ErrorCode.DEADLOCK_1
                || code == ErrorCode.DATABASE_IS_IN_EXCLUSIVE_MODE;
    }

    /** The error as H2's driver would raise it. */
    public SQLException toSqlException() {
        return error().getSQLException();
    }

    public DbException error() {
        return (DbException) requireNonNull(getCause());
    }

    /** For H2's run of the user's own text, which ends in one of H2's errors even if the stack or the heap runs out. */
    public static <T> T guardExecution(Supplier<T> work) {
        try {
            return guardUsersText(work);
        } catch (StackOverflowError | OutOfMemoryError e) {
            throw new H2FailureException(DbException.convert(e));
        }
    }

    /**
     * For H2's parser and evaluator. When they trip over a bug of H2's, whatever its class, that is H2's general error, as
     * through JDBC, and not our bug.
     */
    public static <T> T guardUsersText(Supplier<T> work) {
        try {
            return work.get();
        } catch (QueryCancelledException | FallbackException e) {
            throw e;
        } catch (RuntimeException | AssertionError e) {
            throw new H2FailureException(DbException.convert(e));
        }
    }

    /** Runs H2's code, and keeps its exception class inside this package. */
    public static <T> T guard(Supplier<T> work) {
        try {
            return work.get();
        } catch (DbException | MVStoreException e) {
            throw new H2FailureException(DbException.convert(e));
        }
    }

    public static void guardAction(Runnable work) {
        guard(() -> {
            work.run();
            return work;
        });
    }
}
