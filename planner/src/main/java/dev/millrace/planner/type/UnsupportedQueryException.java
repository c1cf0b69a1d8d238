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

    /** For a construct that the engine lacks, or on which it may not agree with H2. */
    public static UnsupportedQueryException refuse(ReasonCode code, String construct) {
        return new UnsupportedQueryException(code, "not supported by the engine: " + construct);
    }

    /** The same, where there is no remedy. */
    public static UnsupportedQueryException refuse(String construct) {
        return refuse(ReasonCode.UNSUPPORTED_SQL, construct);
    }
}
