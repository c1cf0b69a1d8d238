package dev.millrace.planner.sqlgen;

/** Ends the generation of SQL for a plan that has no safe spelling. */
final class NotExpressibleException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotExpressibleException() {
        super(null, null, false, false);
    }

    static void unless(boolean expressible) {
        if (!expressible) {
            throw new NotExpressibleException();
        }
    }
}
