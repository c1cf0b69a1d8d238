package dev.millrace.executor.kernel;

/** Thrown for a row that a kernel leaves to H2's evaluator, and with it the batch. */
final class Declined extends RuntimeException {
    private static final long serialVersionUID = 1;

    Declined() {
        super(null, null, false, false);
    }
}
