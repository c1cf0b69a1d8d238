package dev.millrace.driver.route;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrialLimitTest {
    @Test
    void trialEndsForGoodWhenHalfOfTheMemoryIsGone() {
        AtomicLong available = new AtomicLong(1000);
        TrialLimit limit = new TrialLimit(TimeUnit.HOURS.toNanos(1), available::get);
        available.set(600);
        assertFalse(isReachedSoon(limit));
        available.set(400);
        assertTrue(isReachedSoon(limit));
        available.set(1000);
        assertTrue(limit.isReached());
    }

    @Test
    void trialEndsWhenItsTimeIsUp() {
        assertTrue(new TrialLimit(0, () -> 1000).isReached());
    }

    private static boolean isReachedSoon(TrialLimit limit) {
        return IntStream.range(0, TrialLimit.CALLS_BETWEEN_READINGS).anyMatch(call -> limit.isReached());
    }
}
