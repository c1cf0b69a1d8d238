package dev.millrace.driver.query;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Ends an attempt of H2's that takes half of the free memory. H2 reserves none, and may need many times what the engine
 * does for the same query.
 */
final class HeapWatch implements BooleanSupplier {
    /** H2 asks once in 128 rows, and reading the heap that often would make it lose. */
    static final int CALLS_BETWEEN_READINGS = 64;

    private final LongSupplier availableBytes;
    private long leastBytes = -1;
    private long calls;
    private boolean reached;

    HeapWatch(LongSupplier availableBytes) {
        this.availableBytes = availableBytes;
    }

    /** Once true, it stays so. */
    @Override
    public boolean getAsBoolean() {
        if (!reached && ++calls % CALLS_BETWEEN_READINGS == 0) {
            long available = availableBytes.getAsLong();
            reached = available <= leastBytes;
            leastBytes = leastBytes < 0 ? available / 2 : leastBytes;
        }
        return reached;
    }
}
