package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongVector;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A time zone's changes of offset during the years that have been asked about, in arrays. All times are in seconds. */
final class ZoneTransitions {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long MARGIN = 366 * 86_400;

    private final ZoneRules rules;
    private long from = Long.MAX_VALUE;
    private long to = Long.MIN_VALUE;
    private long[] instants = {};
    /** What the clock showed just as each change was due. */
    private long[] localStarts = {};
    /** Before the first change, and after each. */
    private long[] offsets = {};

    ZoneTransitions(ZoneId zone) {
        this.rules = zone.getRules();
    }

    /** Prepares for the values of a vector of nanoseconds. */
    void cover(LongVector nanos) {
        long first = nanos.min() / NANOS_PER_SECOND;
        long last = nanos.max() / NANOS_PER_SECOND;
        if (first >= from && last <= to) {
            return;
        }
        from = Math.min(from, Math.min(first, last) - MARGIN);
        to = Math.max(to, Math.max(first, last) + MARGIN);
        Instant start = Instant.ofEpochSecond(from - MARGIN);
        List<ZoneOffsetTransition> changes = new ArrayList<>();
        for (ZoneOffsetTransition change = rules.nextTransition(start);
                change != null && change.toEpochSecond() <= to + MARGIN;
                change = rules.nextTransition(change.getInstant())) {
            changes.add(change);
        }
        instants =
                changes.stream().mapToLong(ZoneOffsetTransition::toEpochSecond).toArray();
        offsets = new long[instants.length + 1];
        Arrays.setAll(
                offsets,
                index -> (index == 0
                                ? rules.getOffset(start)
                                : changes.get(index - 1).getOffsetAfter())
                        .getTotalSeconds());
        localStarts = new long[instants.length];
        Arrays.setAll(localStarts, index -> instants[index] + offsets[index]);
    }

    long toLocal(long instantNanos) {
        return instantNanos
                + offsets[countUpTo(instants, Math.floorDiv(instantNanos, NANOS_PER_SECOND))] * NANOS_PER_SECOND;
    }

    /** Whether the clocks were put forward past this time. */
    boolean skips(long localNanos) {
        long second = Math.floorDiv(localNanos, NANOS_PER_SECOND);
        int changes = countUpTo(localStarts, second);
        return changes > 0 && second < instants[changes - 1] + offsets[changes];
    }

    private static int countUpTo(long[] ascending, long value) {
        int found = Arrays.binarySearch(ascending, value);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
