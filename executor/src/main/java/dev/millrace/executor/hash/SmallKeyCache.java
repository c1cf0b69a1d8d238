package dev.millrace.executor.hash;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds groups without hashing while the key columns have few possible values: dictionary codes or numbers from a
 * narrow range. Their combination indexes an array, which is laid out anew when a batch does not fit it. While the
 * array has every group, a key that it lacks is new. Otherwise it is only a cache in front of the hash table.
 */
final class SmallKeyCache {
    private static final long MAX_SLOTS = 1 << 21;
    /** Keys that keep outgrowing the layout, as ascending ones do, would only have it refilled over and over. */
    private static final int MAX_LAYOUTS = 10;
    /** The array is worth allocating only after a number of rows in proportion to its size. */
    private static final int SLOTS_PER_ROW_SEEN = 32;

    private final List<SqlType> types;
    /** Of the groups so far. */
    private final RowSetBuilder keys;

    private final Reservation memory;
    /** Per column, the codec or dictionary that its numbers belong to. */
    private final @Nullable Object[] encodings;

    private final long[] lows;
    private final long[] highs;
    private final VectorBuffer slotBuffer;
    /** The group plus one; 0 if unknown. */
    private int[] groups = {};

    private boolean knowsAll;
    private int layouts;
    private long rowsSeen;

    SmallKeyCache(List<SqlType> types, RowSetBuilder keys, Reservation memory) {
        int width = types.size();
        this.types = types;
        this.keys = keys;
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
        if (layouts > MAX_LAYOUTS || (!fitsLayout(batch::vector) && !layOut(batch))) {
            return false;
        }
        knowsAll &= hasDistinctCodes();
        writeSlots(batch::vector, batch.size(), slotBuffer.codes(batch.size()));
        return true;
    }

    /** Whether it has all groups, and each under one slot only. */
    boolean knowsAll() {
        return knowsAll;
    }

    /** Groups may be added behind its back. */
    void noteBypassed() {
        knowsAll = false;
    }

    /**
     * Numbers the keys of the missed rows, if it {@link #knowsAll}. It leaves the first row of each in the list, and returns
     * how many those are.
     */
    int addNew(int[] missedRows, int count, int firstGroup, int[] found) {
        int[] slots = slotBuffer.codes(0);
        int[] known = groups;
        int added = 0;
        for (int miss = 0; miss < count; miss++) {
            int row = missedRows[miss];
            int entry = known[slots[row]];
            missedRows[added] = row;
            added += entry == 0 ? 1 : 0;
            entry = entry == 0 ? firstGroup + added : entry;
            known[slots[row]] = entry;
            found[row] = entry - 1;
        }
        return added;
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
        knowsAll = false;
    }

    private void writeSlots(IntFunction<Vector> columns, int count, int[] slots) {
        Arrays.fill(slots, 0, count, 0);
        for (int column = 0; column < encodings.length; column++) {
            Vector vector = columns.apply(column);
            if (vector instanceof DictionaryVector strings) {
                addCodes(strings.codes(), radix(column), slots, count);
            } else {
                addNumbers((LongVector) vector, lows[column], radix(column), slots, count);
            }
        }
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

    private boolean hasDistinctCodes() {
        for (int column = 0; column < encodings.length; column++) {
            if (encodings[column] instanceof StringDictionary dictionary
                    && !dictionary.hasDistinctValues(types.get(column).kind())) {
                return false;
            }
        }
        return true;
    }

    private boolean fitsLayout(IntFunction<Vector> columns) {
        for (int column = 0; column < encodings.length; column++) {
            Vector vector = columns.apply(column);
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
            // Bounds come from segments, which tend to differ a little, so some margin saves most changes.
            long margin = vector instanceof LongVector ? (high(vector) - low(vector)) / 16 : 0;
            if (encoding(vector) != encodings[column]) {
                lows[column] = low(vector) - margin;
                highs[column] = high(vector) + margin;
            }
            // Keys that drift, and dictionaries that grow, get room in proportion.
            long room = (highs[column] - lows[column]) / 2;
            lows[column] = low(vector) < lows[column] ? Math.min(low(vector), lows[column] - room) : lows[column];
            highs[column] = high(vector) > highs[column] ? Math.max(high(vector), highs[column] + room) : highs[column];
            encodings[column] = encoding(vector);
            slots *= highs[column] - lows[column] + 2;
        }
        if (slots > MAX_SLOTS || slots > SLOTS_PER_ROW_SEEN * (double) rowsSeen || ++layouts > MAX_LAYOUTS) {
            return false;
        }
        groups = memory.ints((int) slots);
        knowsAll = keys.size() == 0 || refill(keys.build());
        return true;
    }

    /** False if the known keys have another form. */
    private boolean refill(RowSet known) {
        if (!fitsLayout(known::column)) {
            return false;
        }
        try (Reservation scratch = memory.part()) {
            int[] slots = scratch.ints(known.size());
            writeSlots(known::column, slots.length, slots);
            for (int group = 0; group < slots.length; group++) {
                groups[slots[group]] = group + 1;
            }
        }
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
