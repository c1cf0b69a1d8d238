package dev.millrace.driver.route;

import java.util.function.LongSupplier;

/**
 * When a trial of H2 has to end. H2 reserves no memory, and may need many times what the engine does for the same query,
 * so the heap is watched as well as the time.
 */
final class TrialLimit {
    /** H2 asks once in 128 rows, and reading the heap that often would make it lose. */
    static final int CALLS_BETWEEN_READINGS = 64;

    private final long deadline;
    private final LongSupplier availableBytes;
    private final long leastBytes;
    private long calls;
    private boolean reached;

    TrialLimit(long nanos, LongSupplier availableBytes) {
        this.availableBytes = availableBytes;
        this.leastBytes = availableBytes.getAsLong() / 2;
        this.deadline = System.nanoTime() + nanos;
    }

    /** Once true, it stays so. */
    boolean isReached() {
        reached = reached
                || System.nanoTime() - deadline >= 0
                || (++calls % CALLS_BETWEEN_READINGS == 0 && availableBytes.getAsLong() <= leastBytes);
        return reached;
    }
}
