package dev.millrace.planner.type;

import org.jspecify.annotations.Nullable;

/** One of the ways in which Millrace is meant to give a query up, which then runs in H2. Any other exception is a bug. */
public abstract class FallbackException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ReasonCode code;

    /** @param text see {@link Reason#text} */
    protected FallbackException(ReasonCode code, String text, @Nullable Throwable cause) {
        super(text, cause, false, false);
        this.code = code;
    }

    public Reason reason() {
        return new Reason(code, String.valueOf(getMessage()));
    }
}
