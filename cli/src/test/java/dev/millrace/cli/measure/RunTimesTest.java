package dev.millrace.cli.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class RunTimesTest {
    private final RunTimes times = new RunTimes(30);

    @Test
    void slowFirstRunIsFollowedByOneWarmRun() {
        times.add(Optional.of(5_600_000_000L));
        assertTrue(times.isWorthRepeating());
        times.add(Optional.of(2_000_000_000L));

        assertFalse(times.isWorthRepeating());
        assertEquals(new Time(5.6e9, false), times.first());
        assertEquals(new Time(2e9, false), times.warm(5));
    }

    @Test
    void cappedFirstRunIsNoBoundOnAWarmOne() {
        times.add(Optional.empty());
        assertTrue(times.isWorthRepeating());
        times.add(Optional.of(9_000_000_000L));

        assertEquals(new Time(30e9, true), times.first());
        assertEquals(new Time(9e9, false), times.warm(5));
    }

    @Test
    void warmTimeIsTheMedianOfTheLastRuns() {
        for (long nanos : new long[] {900, 500, 30, 10, 20}) {
            times.add(Optional.of(nanos));
        }

        assertTrue(times.isWorthRepeating());
        assertEquals(new Time(20, false), times.warm(3));
    }
}
