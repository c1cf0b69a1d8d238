package dev.millrace.planner.type;

/** Valid SQL that Millrace leaves to H2. The message is the reason that users read, so it holds no data values. */
public final class UnsupportedQueryException extends FallbackException {
    private static final long serialVersionUID = 1L;

    /** For a construct that has no remedy. */
    public UnsupportedQueryException(String reason) {
        this(ReasonCode.UNSUPPORTED_SQL, reason);
    }

    public UnsupportedQueryException(ReasonCode code, String reason) {
        super(code, reason, null);
    }

    public UnsupportedQueryException(Reason reason) {
        this(reason.code(), reason.text());
    }
}
