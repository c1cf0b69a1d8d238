package dev.millrace.planner.type;

/** Valid SQL that Millrace leaves to H2. The message is the reason that users read, so it holds no data values. */
public final class UnsupportedQueryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnsupportedQueryException(String reason) {
        super(reason, null, false, false);
    }
}
