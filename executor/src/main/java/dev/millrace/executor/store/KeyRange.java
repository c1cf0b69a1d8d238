package dev.millrace.executor.store;

import dev.millrace.executor.vector.LongCodec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Row keys from one to another, both included. */
public record KeyRange(long from, long to) {
    public static final KeyRange ALL = new KeyRange(Long.MIN_VALUE, Long.MAX_VALUE);

    /** The same keys as sorted ranges that neither overlap nor touch. */
    public static List<KeyRange> normalize(Collection<KeyRange> ranges) {
        List<KeyRange> sorted = new ArrayList<>(ranges);
        sorted.sort(Comparator.comparingLong(KeyRange::from));
        List<KeyRange> merged = new ArrayList<>();
        for (KeyRange range : sorted) {
            KeyRange last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null && (range.from <= last.to || range.from - 1 == last.to)) {
                merged.set(merged.size() - 1, new KeyRange(last.from, Math.max(last.to, range.to)));
            } else {
                merged.add(range);
            }
        }
        return merged;
    }

    /** The narrowest range that a search finds outside which a test of integers' bounds rules out all keys. */
    public static KeyRange passing(ZoneMap.Test test) {
        long from = 0;
        long to = -1;
        // With the sign flipped, keys are ordered as their bits are, and each end is found from the highest bit down.
        for (long bit = Long.MIN_VALUE; bit != 0; bit >>>= 1) {
            if (!test.mayMatch(LongCodec.INTEGER, Long.MIN_VALUE, ((from | bit) ^ Long.MIN_VALUE) - 1, false)) {
                from |= bit;
            }
            if (!test.mayMatch(LongCodec.INTEGER, ((to & ~bit) ^ Long.MIN_VALUE) + 1, Long.MAX_VALUE, false)) {
                to &= ~bit;
            }
        }
        return new KeyRange(from ^ Long.MIN_VALUE, Math.max(from ^ Long.MIN_VALUE, to ^ Long.MIN_VALUE));
    }

    /** The parts of normalized ranges that lie outside others. */
    public static List<KeyRange> subtract(List<KeyRange> normalized, List<KeyRange> removed) {
        List<KeyRange> parts = new ArrayList<>();
        int next = 0;
        for (KeyRange range : normalized) {
            while (next < removed.size() && removed.get(next).to < range.from) {
                next++;
            }
            if (next < removed.size() && removed.get(next).from <= range.to) {
                parts.addAll(range.without(removed));
            } else {
                parts.add(range);
            }
        }
        return parts;
    }

    /** The parts of normalized ranges that lie within this one. */
    public List<KeyRange> clip(List<KeyRange> normalized) {
        int found =
                Collections.binarySearch(normalized, new KeyRange(from, from), Comparator.comparingLong(KeyRange::to));
        List<KeyRange> parts = new ArrayList<>();
        for (int index = found >= 0 ? found : -found - 1;
                index < normalized.size() && normalized.get(index).from <= to;
                index++) {
            parts.add(new KeyRange(Math.max(from, normalized.get(index).from), Math.min(to, normalized.get(index).to)));
        }
        return parts;
    }

    /** The parts of this range that lie outside normalized ranges. */
    public List<KeyRange> without(List<KeyRange> normalized) {
        List<KeyRange> parts = new ArrayList<>();
        long next = from;
        for (KeyRange removed : clip(normalized)) {
            if (removed.from > next) {
                parts.add(new KeyRange(next, removed.from - 1));
            }
            if (removed.to == to) {
                return parts;
            }
            next = removed.to + 1;
        }
        parts.add(new KeyRange(next, to));
        return parts;
    }
}
