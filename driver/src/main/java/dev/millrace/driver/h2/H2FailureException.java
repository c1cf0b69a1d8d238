package dev.millrace.driver.h2;

import dev.millrace.executor.task.QueryCancelledException;
import java.util.function.Supplier;
import org.h2.api.ErrorCode;
import org.h2.message.DbException;

/** H2's own code refused something that Millrace asked of it. The original text then runs in H2, which has the last word. */
public final class H2FailureException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The message has only the SQLState, because H2's may quote data. */
    H2FailureException(DbException cause) {
        super("H2 raised " + cause.getSQLException().getSQLState() + " on the engine's route", cause, false, false);
    }

    /** Whether H2 noticed the statement's time-out, which is final. */
    public boolean isCancellation() {
        return getCause() instanceof DbException cause && cause.getErrorCode() == ErrorCode.STATEMENT_WAS_CANCELED;
    }

    /** When H2 trips over a bug of its own in the user's text, that is its general error, as through JDBC, and not our bug. */
    static <T> T guardUsersText(Supplier<T> work) {
        try {
            return work.get();
        } catch (QueryCancelledException e) {
            throw e;
        } catch (RuntimeException e) {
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
