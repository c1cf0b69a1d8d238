package dev.millrace.executor.hash;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a join's build side by key. */
public final class JoinTable {
    private final KeyParts parts;
    private final @Nullable KeyPacker packer;
    private final RowsByKey rows;
    private final boolean indexesPlainValues;

    /**
     * @param keys one column per key, which must not change while the table is in use
     * @param order the order for the rows of one key; null for their own
     * @param nullSafe per key, whether NULL matches NULL; a row with any other NULL key is left out
     */
    public JoinTable(
            RowSet keys,
            List<KeyEncoder> encoders,
            List<Boolean> nullSafe,
            int @Nullable [] order,
            Reservation memory,
            Chunks chunks) {
        this.parts = KeyParts.of(encoders);
        BuildKeys encoded =
                BuildKeys.encode(keys, parts, nullSafe, memory, chunks.workers().token());
        packer = parts.width() == 1 ? null : KeyPacker.of(encoded);
        indexesPlainValues = parts.width() == 1
                && keys.column(0) instanceof LongVector values
                && values.values() == encoded.columns()[0];
        rows = RowsByKey.of(packer == null ? encoded : encoded.packed(packer, memory), order, memory, chunks);
    }

    /** Looks keys up for one thread. */
    public final class Prober {
        private final KeyParts readers;
        private final VectorBuffer packed;

        private Prober(Reservation scratch) {
            this.readers = parts.reader(scratch);
            this.packed = new VectorBuffer(scratch);
        }

        /** As {@link KeyIndex#find}. */
        public int find(Vector[] keys, int count, int[] foundRows, int[] ids) {
            long[][] encoded = readers.encode(column -> keys[column], count);
            long[][] sought =
                    packer == null ? encoded : new long[][] {packer.pack(encoded, count, packed.longs(count))};
            return rows.index().find(sought, count, foundRows, ids);
        }
    }

    public Prober newProber(Reservation scratch) {
        return new Prober(scratch);
    }

    /** A filter for the values of the one key, if the table can serve as one without any more work. */
    public Optional<KeyFilter> asFilter() {
        return indexesPlainValues && rows.index() instanceof KeyBitmap bitmap
                ? Optional.of(new KeyFilter(bitmap))
                : Optional.empty();
    }

    public boolean hasUniqueKeys() {
        return rows.hasUniqueKeys();
    }

    /** The position of a key's first row; its rows end where those of the next number start. */
    public int start(int id) {
        return rows.start(id);
    }

    /** The build row at a position. */
    public int row(int position) {
        return rows.row(position);
    }
}
