package dev.millrace.executor.hash;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds groups without hashing while the key columns have few possible values: dictionary codes or numbers from a
 * narrow range. Their combination indexes an array. It is only a cache in front of the hash table, so it can start
 * afresh when a batch does not fit its layout.
 */
final class SmallKeyCache {
    private static final long MAX_SLOTS = 1 << 19;
    /** Keys that keep outgrowing the layout, as ascending ones do, would only have it refilled over and over. */
    private static final int MAX_LAYOUTS = 6;
    /** The array is worth allocating only after a number of rows in proportion to its size. */
    private static final int SLOTS_PER_ROW_SEEN = 32;

    private final Reservation memory;
    /** Per column, the codec or dictionary that its numbers belong to. */
    private final @Nullable Object[] encodings;

    private final long[] lows;
    private final long[] highs;
    private final VectorBuffer slotBuffer;
    /** The group plus one; 0 if unknown. */
    private int[] groups = {};

    private int layouts;
    private long rowsSeen;

    SmallKeyCache(int width, Reservation memory) {
        this.memory = memory;
        this.slotBuffer = new VectorBuffer(memory);
        encodings = new Object[width];
        lows = new long[width];
        highs = new long[width];
    }

    /** Writes the groups of a batch in one generated loop; false if there is none, or if some key is new. */
    boolean assignKnown(Batch batch, int[] found, int[] scratch, FusedLoop loop) {
        if (groups.length == 0) {
            return false;
        }
        long[] radixes = new long[encodings.length];
        Arrays.setAll(radixes, this::radix);
        return loop.lookUp(batch, new FusedLoop.KeyGrid(encodings, lows, highs, radixes, groups), found, scratch);
    }

    /** Works out each row's slot; false if this batch has to do without the cache. */
    boolean locate(Batch batch) {
        rowsSeen += batch.size();
        if (layouts > MAX_LAYOUTS || (!fitsLayout(batch) && !layOut(batch))) {
            return false;
        }
        int count = batch.size();
        int[] slots = slotBuffer.codes(count);
        Arrays.fill(slots, 0, count, 0);
        for (int column = 0; column < encodings.length; column++) {
            int radix = radix(column);
            if (batch.vector(column) instanceof DictionaryVector strings) {
                addCodes(strings.codes(), radix, slots, count);
            } else {
                addNumbers((LongVector) batch.vector(column), lows[column], radix, slots, count);
            }
        }
        return true;
    }

    /** Writes the groups of the located batch, and lists the rows for which it has none. */
    int get(int count, int[] found, int[] missedRows) {
        int[] slots = slotBuffer.codes(count);
        int[] known = groups;
        int anyMissed = 0;
        for (int row = 0; row < count; row++) {
            int group = known[slots[row]] - 1;
            found[row] = group;
            anyMissed |= group;
        }
        int missed = 0;
        for (int row = 0; anyMissed < 0 && row < count; row++) {
            missedRows[missed] = row;
            missed += found[row] >>> 31;
        }
        return missed;
    }

    void put(int row, int group) {
        groups[slotBuffer.codes(0)[row]] = group + 1;
    }

    void release() {
        memory.release((long) Integer.BYTES * groups.length);
        groups = new int[0];
    }

    /** One more than the range, for NULL. */
    private int radix(int column) {
        return (int) (highs[column] - lows[column]) + 2;
    }

    private static void addCodes(int[] codes, int radix, int[] slots, int count) {
        for (int row = 0; row < count; row++) {
            slots[row] = slots[row] * radix + codes[row];
        }
    }

    private static void addNumbers(LongVector vector, long low, int radix, int[] slots, int count) {
        long[] values = vector.values();
        boolean[] nulls = vector.nulls();
        for (int row = 0; row < count; row++) {
            slots[row] = slots[row] * radix + (nulls != null && nulls[row] ? radix - 1 : (int) (values[row] - low));
        }
    }

    private boolean fitsLayout(Batch batch) {
        for (int column = 0; column < encodings.length; column++) {
            Vector vector = batch.vector(column);
            if (encoding(vector) != encodings[column] || low(vector) < lows[column] || high(vector) > highs[column]) {
                return false;
            }
        }
        return groups.length > 0;
    }

    private boolean layOut(Batch batch) {
        release();
        double slots = 1;
        for (int column = 0; column < encodings.length; column++) {
            Vector vector = batch.vector(column);
            if (!(vector instanceof LongVector || vector instanceof DictionaryVector)
                    || Math.max(Math.abs((double) low(vector)), Math.abs((double) high(vector))) > 0x1p52) {
                return false;
            }
            boolean widening = encoding(vector) == encodings[column];
            // Bounds come from segments, which tend to differ a little, so some margin saves most changes.
            long margin = vector instanceof LongVector ? (high(vector) - low(vector)) / 16 : 0;
            lows[column] = Math.min(low(vector) - margin, widening ? lows[column] : Long.MAX_VALUE);
            highs[column] = Math.max(high(vector) + margin, widening ? highs[column] : Long.MIN_VALUE);
            encodings[column] = encoding(vector);
            slots *= highs[column] - lows[column] + 2;
        }
        if (slots > MAX_SLOTS || slots > SLOTS_PER_ROW_SEEN * (double) rowsSeen || ++layouts > MAX_LAYOUTS) {
            return false;
        }
        groups = memory.ints((int) slots);
        return true;
    }

    private static @Nullable Object encoding(Vector vector) {
        if (vector instanceof LongVector numbers) {
            return numbers.codec();
        }
        return vector instanceof DictionaryVector strings ? strings.dictionary() : vector;
    }

    private static long low(Vector vector) {
        return vector instanceof LongVector numbers ? numbers.min() : 0;
    }

    private static long high(Vector vector) {
        if (vector instanceof LongVector numbers) {
            return numbers.max();
        }
        return vector instanceof DictionaryVector strings ? strings.dictionary().size() - 1 : 0;
    }
}
