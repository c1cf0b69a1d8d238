package dev.millrace.executor.hash;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Chunks;
import org.jspecify.annotations.Nullable;

/** The rows of a join's build side, listed by the numbers that an index gives to their keys. */
final class RowsByKey {
    private static final int LEFT_OUT = -1;

    private final KeyIndex index;
    /** The build rows, grouped by key number; null if that is their own order. */
    private final int @Nullable [] rows;
    /** Where each number's rows start, and a final end; null if every key has one row. */
    private final int @Nullable [] starts;

    private RowsByKey(KeyIndex index, int @Nullable [] rows, int @Nullable [] starts) {
        this.index = index;
        this.rows = rows;
        this.starts = starts;
    }

    /**
     * Takes the keys over.
     *
     * @param order the order for the rows of one key; null for their own
     */
    static RowsByKey of(BuildKeys keys, int @Nullable [] order, Reservation memory, Chunks chunks) {
        if (keys.columns().length == 1) {
            long[] column = keys.columns()[0];
            boolean ascending = order == null && keys.ascend();
            long[] bounds = ascending ? new long[] {column[0], column[keys.count() - 1]} : keys.bounds(0);
            if (KeyBitmap.suits(bounds[0], bounds[1], keys.count())) {
                KeyBitmap bitmap = new KeyBitmap(bounds[0], bounds[1], memory);
                int kept = bitmap.addAll(column, keys.leftOut(), keys.count());
                bitmap.number(memory);
                RowsByKey listed = ascending
                        ? alreadyInOrder(bitmap, column, kept, memory)
                        : byBitmap(bitmap, keys, kept, order, memory, chunks);
                keys.release(memory);
                return listed;
            }
        }
        return byHash(keys, order, memory, chunks);
    }

    KeyIndex index() {
        return index;
    }

    boolean hasUniqueKeys() {
        return starts == null;
    }

    int start(int id) {
        return starts == null ? id : starts[id];
    }

    int row(int position) {
        return rows == null ? position : rows[position];
    }

    /** The usual case of a table's own key, or of a child table's parent key. */
    private static RowsByKey alreadyInOrder(KeyBitmap bitmap, long[] keys, int count, Reservation memory) {
        if (bitmap.size() == count) {
            return new RowsByKey(bitmap, null, null);
        }
        int[] starts = memory.ints(bitmap.size() + 1);
        int next = 1;
        for (int row = 1; row < count; row++) {
            starts[next] = row;
            // The sign of the difference, which cannot overflow within a bitmap's range.
            next += (int) ((keys[row - 1] - keys[row]) >>> 63);
        }
        starts[next] = count;
        return new RowsByKey(bitmap, null, starts);
    }

    private static RowsByKey byBitmap(
            KeyBitmap bitmap, BuildKeys keys, int kept, int @Nullable [] order, Reservation memory, Chunks chunks) {
        long[] column = keys.columns()[0];
        int[] ids = memory.ints(keys.count());
        chunks.forEach(keys.count(), (from, to) -> {
            for (int row = from; row < to; row++) {
                ids[row] = keys.isLeftOut(row) ? LEFT_OUT : bitmap.id(column[row]);
            }
        });
        RowsByKey listed = kept == bitmap.size()
                ? inverted(bitmap, ids, memory)
                : sorted(bitmap, bitmap.size(), ids, order, memory);
        memory.release((long) Integer.BYTES * ids.length);
        return listed;
    }

    private static RowsByKey byHash(BuildKeys keys, int @Nullable [] order, Reservation memory, Chunks chunks) {
        int[] ids = memory.ints(keys.count());
        RowHashIndex index = RowHashIndex.build(keys, ids, memory, chunks);
        boolean unique = true;
        for (int row = 0; row < ids.length; row++) {
            unique &= ids[row] == 0;
            ids[row] = keys.isLeftOut(row) ? LEFT_OUT : ids[row] == 0 ? row : ids[row] - 1;
        }
        RowsByKey listed = unique ? new RowsByKey(index, null, null) : sorted(index, ids.length, ids, order, memory);
        memory.release((long) Integer.BYTES * ids.length);
        return listed;
    }

    private static RowsByKey inverted(KeyBitmap bitmap, int[] ids, Reservation memory) {
        int[] rows = memory.ints(bitmap.size());
        for (int row = 0; row < ids.length; row++) {
            if (ids[row] != LEFT_OUT) {
                rows[ids[row]] = row;
            }
        }
        return new RowsByKey(bitmap, rows, null);
    }

    /** A counting sort by key number. */
    private static RowsByKey sorted(
            KeyIndex index, int idCount, int[] ids, int @Nullable [] order, Reservation memory) {
        int[] starts = memory.ints(idCount + 1);
        for (int id : ids) {
            if (id != LEFT_OUT) {
                starts[id]++;
            }
        }
        for (int id = 1; id <= idCount; id++) {
            starts[id] += starts[id - 1];
        }
        int[] rows = memory.ints(starts[idCount]);
        for (int position = ids.length - 1; position >= 0; position--) {
            int row = order == null ? position : order[position];
            if (ids[row] != LEFT_OUT) {
                rows[--starts[ids[row]]] = row;
            }
        }
        return new RowsByKey(index, rows, starts);
    }
}
