package dev.millrace.executor.store;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranges against bit sets, in windows of keys that include both ends of a long. */
class KeyRangeTest {
    private static final int WINDOW = 24;

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -WINDOW / 2, Long.MAX_VALUE - WINDOW + 1})
    void operationsAgreeWithSetsOfKeys(long first) {
        Random random = new Random(first);
        for (int round = 0; round < 2000; round++) {
            List<KeyRange> ranges = new ArrayList<>();
            for (int count = random.nextInt(6); count > 0; count--) {
                ranges.add(range(first, 6, random));
            }
            List<KeyRange> normalized = KeyRange.normalize(ranges);
            assertEquals(runs(keys(ranges, first), first), normalized);

            KeyRange range = range(first, WINDOW, random);
            BitSet inside = keys(List.of(range), first);
            BitSet outside = keys(List.of(range), first);
            inside.and(keys(ranges, first));
            outside.andNot(inside);
            assertEquals(runs(inside, first), range.clip(normalized));
            assertEquals(runs(outside, first), range.without(normalized));
            List<KeyRange> others = KeyRange.normalize(List.of(range(first, 6, random), range(first, 6, random)));
            BitSet remaining = keys(ranges, first);
            remaining.andNot(keys(others, first));
            assertEquals(runs(remaining, first), KeyRange.subtract(normalized, others));
            assertEquals(normalized, KeyRange.ALL.without(KeyRange.ALL.without(normalized)));
        }
    }

    private static KeyRange range(long first, int longest, Random random) {
        int from = random.nextInt(WINDOW);
        return new KeyRange(first + from, first + Math.min(WINDOW - 1, from + random.nextInt(longest)));
    }

    private static BitSet keys(List<KeyRange> ranges, long first) {
        BitSet keys = new BitSet();
        ranges.forEach(range -> keys.set((int) (range.from() - first), (int) (range.to() - first) + 1));
        return keys;
    }

    private static List<KeyRange> runs(BitSet keys, long first) {
        List<KeyRange> runs = new ArrayList<>();
        for (int from = keys.nextSetBit(0); from >= 0; from = keys.nextSetBit(keys.nextClearBit(from))) {
            runs.add(new KeyRange(first + from, first + (keys.nextClearBit(from) - 1)));
        }
        return runs;
    }
}
