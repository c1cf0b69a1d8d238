package dev.millrace.executor.operator;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Streams rows that are held in memory: all of them, or listed ones in the listed order. */
public final class RowSetSource implements Source {
    private final RowSet rows;
    private final int @Nullable [] listed;
    private final int from;
    private final int to;
    private final int batchSize;

    /** @param listed null for the rows as they are; {@code from} and {@code to} are positions in it otherwise */
    public RowSetSource(RowSet rows, int @Nullable [] listed, int from, int to, int batchSize) {
        this.rows = rows;
        this.listed = listed;
        this.from = from;
        this.to = to;
        this.batchSize = batchSize;
    }

    public RowSetSource(RowSet rows, int batchSize) {
        this(rows, null, 0, rows.size(), batchSize);
    }

    @Override
    public int morsels() {
        return (int) ((Math.max(0, to - from) + (long) batchSize - 1) / batchSize);
    }

    @Override
    public IntPredicate reader(Operator output, Reservation scratch) {
        VectorBuffer[] buffers = BatchSelector.newBuffers(rows.width(), scratch);
        VectorBuffer rowBuffer = new VectorBuffer(scratch);
        return morsel -> {
            int start = from + morsel * batchSize;
            int count = Math.min(batchSize, to - start);
            if (listed == null) {
                return output.push(rows.batch(start, count, buffers));
            }
            int[] some = rowBuffer.codes(count);
            System.arraycopy(listed, start, some, 0, count);
            return output.push(rows.batch(some, count, buffers));
        };
    }
}
