package dev.millrace.executor.hash;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.BoundedValues;
import org.jspecify.annotations.Nullable;

/**
 * A set of single keys as one bit for each value of their range. It is far smaller than a hash table, so it stays in
 * the cache, and counting the bits before a key numbers the keys without collisions.
 */
final class KeyBitmap implements KeyIndex {
    /** A range up to this is always worth its memory; a larger one only with enough keys in it. */
    private static final long SMALL_RANGE = 1 << 16;

    private static final long MAX_RANGE_PER_KEY = 1 << 15;
    private static final long CACHED_RANGE = 1 << 24;
    private static final long MAX_RANGE_PER_KEY_UNCACHED = 256;

    private final long min;
    /** The offset of a bit past the range, never set, at which all other values are looked up. */
    private final long outside;

    private final long[] words;
    private int[] keysBefore = {};
    private int size;

    KeyBitmap(long min, long max, Reservation memory) {
        this.min = min;
        this.outside = max - min + 1;
        this.words = memory.longs((int) (outside >>> 6) + 1);
    }

    static boolean suits(long min, long max, int keys) {
        long range = max - min;
        return range >= 0
                && (range < SMALL_RANGE
                        || range < Math.min(CACHED_RANGE, keys * MAX_RANGE_PER_KEY)
                        || range < keys * MAX_RANGE_PER_KEY_UNCACHED);
    }

    /**
     * Returns how many of the rows it has taken.
     *
     * @param leftOut null if no row is
     */
    int addAll(long[] keys, boolean @Nullable [] leftOut, int count) {
        long[] bits = words;
        long first = min;
        int added = 0;
        for (int row = 0; row < count; row++) {
            if (leftOut == null || !leftOut[row]) {
                long offset = keys[row] - first;
                bits[(int) (offset >>> 6)] |= 1L << offset;
                added++;
            }
        }
        return added;
    }

    long min() {
        return min;
    }

    long max() {
        return min + outside - 1;
    }

    /** Must come between {@link #addAll} and the first use of numbers. */
    void number(Reservation memory) {
        long[] bits = words;
        int[] before = memory.ints(bits.length);
        int total = 0;
        for (int word = 0; word < bits.length; word++) {
            before[word] = total;
            total += Long.bitCount(bits[word]);
        }
        keysBefore = before;
        size = total;
    }

    int size() {
        return size;
    }

    /** The number of a key that is present. */
    int id(long key) {
        long offset = key - min;
        int word = (int) (offset >>> 6);
        return keysBefore[word] + Long.bitCount(words[word] & ((1L << offset) - 1));
    }

    /** Selects the rows whose key is present, as {@link LongLoops} does. */
    int select(long[] keys, int count, int[] rows) {
        long[] bits = words;
        long first = min;
        long beyond = outside;
        int kept = 0;
        for (int row = 0; row < count; row++) {
            long offset = keys[row] - first;
            // All ones if the offset is in range, so that nothing here depends on a prediction.
            long inRange = (~offset & (offset - beyond)) >> 63;
            offset = (offset & inRange) | (beyond & ~inRange);
            rows[kept] = row;
            kept += (int) (bits[(int) (offset >>> 6)] >>> offset) & 1;
        }
        return kept;
    }

    /** Has the loop test that each value is a key. */
    void requireIn(FusedLoop loop, BoundedValues values) {
        loop.requireBit(values, words, min, outside);
    }

    /** The same keys in a range that also covers another, so that tests of values from that need no bounds. */
    KeyBitmap covering(long low, long high, Reservation memory) {
        double below = Math.max(0, (double) min - (double) low);
        double above = Math.max(0, (double) high - (double) min - (double) outside);
        if (below + above == 0 || below + above > CACHED_RANGE || Math.abs((double) min) > 0x1p62) {
            return this;
        }
        int wordsBelow = low < min ? (int) ((min - low + Long.SIZE - 1) / Long.SIZE) : 0;
        KeyBitmap wider = new KeyBitmap(min - (long) Long.SIZE * wordsBelow, Math.max(high, max()), memory);
        System.arraycopy(words, 0, wider.words, wordsBelow, words.length);
        return wider;
    }

    @Override
    public int find(long[][] keys, int count, int[] rows, int[] ids) {
        long[] column = keys[0];
        if (size == outside) {
            return findWithoutGaps(column, count, rows, ids);
        }
        int found = select(column, count, rows);
        for (int index = 0; index < found; index++) {
            ids[index] = id(column[rows[index]]);
        }
        return found;
    }

    /** The usual case of generated keys, whose offsets are their numbers. */
    private int findWithoutGaps(long[] keys, int count, int[] rows, int[] ids) {
        long first = min;
        long beyond = outside;
        int found = 0;
        for (int row = 0; row < count; row++) {
            long offset = keys[row] - first;
            rows[found] = row;
            ids[found] = (int) offset;
            found += (int) ((~offset & (offset - beyond)) >>> 63);
        }
        return found;
    }
}
