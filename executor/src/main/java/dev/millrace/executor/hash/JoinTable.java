package dev.millrace.executor.hash;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a join's build side, listed by key.  */
public final class JoinTable {
    private static final int CHUNK = 4096;

    private final List<KeyEncoder> encoders;
    private final @Nullable KeyPacker packer;
    private final KeyIndex index;
    /** The build rows, grouped by key number. */
    private final int[] rows;
    /** Where each key's rows start, and a final end; null if every key has one row. */
    private final int @Nullable [] starts;

    /**
     * @param keys one column per key
     * @param order the order for the rows of one key; null for their own
     * @param nullSafe per key, whether NULL matches NULL; a row with any other NULL key is left out
     */
    public JoinTable(
            RowSet keys,
            List<KeyEncoder> encoders,
            List<Boolean> nullSafe,
            int @Nullable [] order,
            Reservation memory,
            CancelToken token) {
        this.encoders = encoders;
        int count = keys.size();
        long[][] encoded = new long[encoders.size()][];
        memory.reserve((long) Long.BYTES * count * encoded.length);
        Arrays.setAll(encoded, column -> encode(keys.column(column), count, encoders.get(column), token));
        int[] ids = memory.ints(count);
        for (int column = 0; column < encoded.length; column++) {
            for (int row = 0; !nullSafe.get(column) && keys.column(column).mayHaveNulls() && row < count; row++) {
                ids[row] |= encoded[column][row] == KeyEncoder.NULL ? -1 : 0;
            }
        }
        packer = encoded.length > 1 ? KeyPacker.of(encoded, ids) : null;
        long[][] numbered = packer == null ? encoded : new long[][] {packer.pack(encoded, count, memory.longs(count))};
        index = number(numbered, ids, memory, token);
        memory.release(packer == null ? 0 : (long) Long.BYTES * count);
        memory.release((long) Long.BYTES * count * encoded.length);
        int kept = 0;
        for (int id : ids) {
            kept += id >= 0 ? 1 : 0;
        }
        rows = memory.ints(kept);
        starts = kept == index.size() ? null : memory.ints(index.size() + 1);
        listRows(ids, order);
        memory.release((long) Integer.BYTES * count);
    }

    /** Looks keys up for one thread. */
    public final class Prober {
        private final List<KeyEncoder> readers = Lists.map(encoders, KeyEncoder::reader);
        private final long[][] encoded = new long[readers.size()][];
        private final VectorBuffer packed = new VectorBuffer();

        /** As {@link KeyIndex#find}. */
        public int find(Vector[] keys, int count, int[] foundRows, int[] ids) {
            for (int column = 0; column < encoded.length; column++) {
                encoded[column] = readers.get(column).encode(keys[column], count);
            }
            long[][] sought =
                    packer == null ? encoded : new long[][] {packer.pack(encoded, count, packed.longs(count))};
            return index.find(sought, count, foundRows, ids);
        }
    }

    public Prober newProber() {
        return new Prober();
    }

    public boolean hasUniqueKeys() {
        return starts == null;
    }

    /** The position of a key's first row; its rows end where those of the next number start. */
    public int start(int id) {
        return starts == null ? id : starts[id];
    }

    /** The build row at a position. */
    public int row(int position) {
        return rows[position];
    }

    private static long[] encode(Vector column, int count, KeyEncoder encoder, CancelToken token) {
        if (column instanceof LongVector) {
            return encoder.encode(column, count);
        }
        long[] keys = new long[count];
        new RowSet(new Vector[] {column}, count)
                .forEachBatch(
                        CHUNK,
                        token,
                        (batch, from) -> System.arraycopy(
                                encoder.encode(batch.vector(0), batch.size()), 0, keys, from, batch.size()));
        return keys;
    }

    /** Replaces each 0 among the ids by the number of that row's key; -1 marks a row that is left out. */
    private static KeyIndex number(long[][] keys, int[] ids, Reservation memory, CancelToken token) {
        if (keys.length == 1) {
            long[] bounds = KeyPacker.bounds(keys[0], ids);
            long min = bounds[0];
            long max = bounds[1];
            if (min <= max && KeyBitmap.suits(min, max, ids.length)) {
                return numberByBitmap(keys[0], ids, new KeyBitmap(min, max, memory), memory);
            }
        }
        return numberByHash(keys, ids, memory, token);
    }

    private static KeyIndex numberByBitmap(long[] keys, int[] ids, KeyBitmap bitmap, Reservation memory) {
        for (int row = 0; row < ids.length; row++) {
            if (ids[row] == 0) {
                bitmap.add(keys[row]);
            }
        }
        bitmap.number(memory);
        for (int row = 0; row < ids.length; row++) {
            if (ids[row] == 0) {
                ids[row] = bitmap.id(keys[row]);
            }
        }
        return bitmap;
    }

    private static KeyIndex numberByHash(long[][] keys, int[] ids, Reservation memory, CancelToken token) {
        KeyTable table = new KeyTable(keys.length, memory);
        int chunkSize = Math.min(CHUNK, ids.length);
        long[][] chunk = new long[keys.length][chunkSize];
        int[] chunkRows = new int[chunkSize];
        int[] chunkIds = new int[chunkSize];
        int row = 0;
        while (row < ids.length) {
            token.check();
            int count = 0;
            for (; row < ids.length && count < chunkSize; row++) {
                chunkRows[count] = row;
                count += ids[row] == 0 ? 1 : 0;
            }
            for (int column = 0; column < keys.length; column++) {
                for (int index = 0; index < count; index++) {
                    chunk[column][index] = keys[column][chunkRows[index]];
                }
            }
            table.add(chunk, count, chunkIds);
            for (int index = 0; index < count; index++) {
                ids[chunkRows[index]] = chunkIds[index];
            }
        }
        table.finish();
        return table;
    }

    /** A counting sort by key number. */
    private void listRows(int[] ids, int @Nullable [] order) {
        if (starts != null) {
            for (int id : ids) {
                if (id >= 0) {
                    starts[id]++;
                }
            }
            for (int id = 1; id < starts.length; id++) {
                starts[id] += starts[id - 1];
            }
        }
        for (int position = ids.length - 1; position >= 0; position--) {
            int row = order == null ? position : order[position];
            if (ids[row] >= 0) {
                rows[starts == null ? ids[row] : --starts[ids[row]]] = row;
            }
        }
    }
}
