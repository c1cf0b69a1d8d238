package dev.millrace.executor.hash;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The encoded keys of a join's build side, as one array for each column. */
final class BuildKeys {
    private static final int BATCH_ROWS = 4096;

    private final long[][] columns;
    private final boolean @Nullable [] leftOut;
    private final int count;
    private final long reservedBytes;

    private BuildKeys(long[][] columns, boolean @Nullable [] leftOut, int count, long reservedBytes) {
        this.columns = columns;
        this.leftOut = leftOut;
        this.count = count;
        this.reservedBytes = reservedBytes;
    }

    /** @param nullSafe per key, whether NULL matches NULL; a row with any other NULL key is left out */
    static BuildKeys encode(
            RowSet keys, KeyParts parts, List<Boolean> nullSafe, Reservation memory, CancelToken token) {
        int count = keys.size();
        List<KeyEncoder> encoders = parts.encoders();
        long[][] columns = new long[encoders.size()][];
        boolean[] leftOut = null;
        long reservedBytes = 0;
        for (int column = 0; column < columns.length; column++) {
            int source = parts.sources().get(column);
            Vector vector = keys.column(source);
            boolean encodesNulls = nullSafe.get(source) && vector.mayHaveNulls();
            if (!encodesNulls && encoders.get(column).leavesUnchanged(vector)) {
                columns[column] = ((LongVector) vector).values();
            } else {
                columns[column] = copy(vector, count, encoders.get(column), memory, token);
                reservedBytes += (long) Long.BYTES * count;
            }
            if (!nullSafe.get(source) && vector.mayHaveNulls()) {
                leftOut = leftOut == null ? memory.booleans(count) : leftOut;
                for (int row = 0; row < count; row++) {
                    leftOut[row] |= vector.isNull(row);
                }
            }
        }
        return new BuildKeys(columns, leftOut, count, reservedBytes);
    }

    long[][] columns() {
        return columns;
    }

    int count() {
        return count;
    }

    /** Null if no row is left out. */
    boolean @Nullable [] leftOut() {
        return leftOut;
    }

    boolean isLeftOut(int row) {
        return leftOut != null && leftOut[row];
    }

    /** The least and the greatest of a column's keys that count. */
    long[] bounds(int column) {
        return LongLoops.bounds(columns[column], leftOut, count);
    }

    /** Whether there is one column, in which no row is left out and no key is less than the one before. */
    boolean ascend() {
        if (columns.length != 1 || leftOut != null || count == 0) {
            return false;
        }
        long[] keys = columns[0];
        int row = 1;
        while (row < count && keys[row - 1] <= keys[row]) {
            row++;
        }
        return row == count;
    }

    /** The same keys in one column. These are released. */
    BuildKeys packed(KeyPacker packer, Reservation memory) {
        long[] packed = packer.pack(columns, count, memory.longs(count));
        memory.release(reservedBytes);
        return new BuildKeys(new long[][] {packed}, leftOut, count, (long) Long.BYTES * count);
    }

    void release(Reservation memory) {
        memory.release(reservedBytes + (leftOut == null ? 0 : count));
    }

    static long[] copy(Vector column, int count, KeyEncoder encoder, Reservation memory, CancelToken token) {
        long[] keys = memory.longs(count);
        new RowSet(new Vector[] {column}, count)
                .forEachBatch(
                        BATCH_ROWS,
                        token,
                        memory,
                        (batch, from) -> System.arraycopy(
                                encoder.encode(batch.vector(0), batch.size()), 0, keys, from, batch.size()));
        return keys;
    }
}
