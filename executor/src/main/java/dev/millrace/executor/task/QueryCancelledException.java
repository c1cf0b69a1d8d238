package dev.millrace.executor.task;

/** The query was cancelled or timed out. This is final: it does not run again in H2. */
public final class QueryCancelledException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    QueryCancelledException() {
        super("the query was cancelled", null, false, false);
    }
}
