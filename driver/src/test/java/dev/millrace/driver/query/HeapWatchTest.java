package dev.millrace.driver.query;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeapWatchTest {
    @Test
    void attemptEndsForGoodWhenHalfOfTheMemoryIsGone() {
        AtomicLong available = new AtomicLong(1000);
        HeapWatch watch = new HeapWatch(available::get);
        assertFalse(isReachedSoon(watch));
        available.set(600);
        assertFalse(isReachedSoon(watch));
        available.set(400);
        assertTrue(isReachedSoon(watch));
        available.set(1000);
        assertTrue(watch.getAsBoolean());
    }

    private static boolean isReachedSoon(HeapWatch watch) {
        return IntStream.range(0, HeapWatch.CALLS_BETWEEN_READINGS).anyMatch(call -> watch.getAsBoolean());
    }
}
