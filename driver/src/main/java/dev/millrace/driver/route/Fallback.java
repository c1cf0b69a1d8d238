package dev.millrace.driver.route;

import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Library;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.spill.SpillFailedException;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.planner.type.UnsupportedQueryException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Explains why a query that failed on the engine's route runs in H2. */
final class Fallback {
    /** How the reason starts when the cause is a bug of Millrace's. */
    static final String INTERNAL_ERROR = "internal error";

    private Fallback() {}

    /** Whether the failure is final, so that the query must not run in H2 either. */
    static boolean isCancellation(Throwable failure, CancelToken token) {
        return failure instanceof QueryCancelledException
                || (failure instanceof H2FailureException inH2 && inH2.isCancellation())
                || token.isCancelled();
    }

    /** Whether it is one of the ways in which a query is meant to be given up, and has its reason as its message. */
    static boolean isExpected(Throwable failure) {
        return failure instanceof UnsupportedQueryException
                || failure instanceof MemoryRefusedException
                || failure instanceof SpillFailedException
                || failure instanceof H2FailureException;
    }

    static String reason(Throwable failure) {
        if (isExpected(failure)) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof LinkageError && H2Library.checkEngine().isPresent()) {
            return H2Library.problem().orElseThrow();
        }
        if (failure instanceof OutOfMemoryError) {
            return "the heap ran out on the engine's route";
        }
        if (failure instanceof StackOverflowError) {
            return "the query is too deeply nested for the engine";
        }
        // The logger is looked up here, so that an application without a logging back end hears nothing until now.
        Logger log = LoggerFactory.getLogger("dev.millrace");
        log.warn(
                "A query failed in Millrace and runs in H2 instead",
                log.isDebugEnabled() ? failure : withoutMessages(failure));
        return INTERNAL_ERROR + ": " + failure.getClass().getSimpleName();
    }

    /** The message of an exception may quote the query or the data. */
    private static Throwable withoutMessages(Throwable failure) {
        Throwable cause = failure.getCause();
        Throwable copy = new Throwable(failure.getClass().getName(), cause == null ? null : withoutMessages(cause));
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }
}
