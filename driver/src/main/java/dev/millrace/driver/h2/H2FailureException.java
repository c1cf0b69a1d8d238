package dev.millrace.driver.h2;

import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.planner.type.FallbackException;
import dev.millrace.planner.type.ReasonCode;
import java.util.function.Supplier;
import org.h2.api.ErrorCode;
import org.h2.message.DbException;

/** H2's own code refused something that Millrace asked of it. The original text then runs in H2, which has the last word. */
public final class H2FailureException extends FallbackException {
    private static final long serialVersionUID = 1L;

    /** The message has only the SQLState, because H2's may quote data. */
    H2FailureException(DbException cause) {
        super(
                ReasonCode.H2_ERROR,
                "H2 raised " + cause.getSQLException().getSQLState() + " on the engine's route",
                cause);
    }

    /** Whether H2 noticed the statement's time-out, which is final. */
    public boolean isCancellation() {
        return getCause() instanceof DbException cause && cause.getErrorCode() == ErrorCode.STATEMENT_WAS_CANCELED;
    }

    /**
     * For H2's parser and evaluator. When they trip over a bug of H2's, whatever its class, that is H2's general error, as
     * through JDBC, and not our bug.
     */
    static <T> T guardUsersText(Supplier<T> work) {
        try {
            return work.get();
        } catch (QueryCancelledException | FallbackException e) {
            throw e;
        } catch (RuntimeException | AssertionError e) {
            throw new H2FailureException(DbException.convert(e));
        }
    }

    /** Runs H2's code, and keeps its exception class inside this package. */
    static <T> T guard(Supplier<T> work) {
        try {
            return work.get();
        } catch (DbException e) {
            throw new H2FailureException(e);
        }
    }
}
