package dev.millrace.tests.fuzz;

/** How long the fuzzers run. The Maven profile {@code fuzz} sets these properties. */
final class RunLength {
    static final long SEED = Long.getLong("fuzz.seed", 1);
    static final int QUERIES = Integer.getInteger("fuzz.count", 1500);

    private RunLength() {}
}
