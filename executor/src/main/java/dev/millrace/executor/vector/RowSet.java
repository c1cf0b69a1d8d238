package dev.millrace.executor.vector;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Any number of rows held in memory, as one long vector per column. */
public final class RowSet implements ResultRows {
    private final Vector[] columns;
    private final int size;

    public RowSet(Vector[] columns, int size) {
        this.columns = columns;
        this.size = size;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public @Nullable Object value(int row, int column) {
        return columns[column].get(row);
    }

    @Override
    public RowSet onHeap(Reservation memory) {
        return this;
    }

    @Override
    public void release() {}

    public int width() {
        return columns.length;
    }

    public Vector column(int index) {
        return columns[index];
    }

    public RowSet project(int[] indexes) {
        return new RowSet(Arrays.stream(indexes).mapToObj(this::column).toArray(Vector[]::new), size);
    }

    /** With one more column at the end. */
    public RowSet with(Vector added) {
        Vector[] extended = Arrays.copyOf(columns, columns.length + 1);
        extended[columns.length] = added;
        return new RowSet(extended, size);
    }

    public Batch batch(int from, int count, VectorBuffer[] buffers) {
        return Batch.over(columns, Selection.range(from, count), count, buffers);
    }

    public Batch batch(int[] rows, int count, VectorBuffer[] buffers) {
        return Batch.over(columns, Selection.of(rows, count), count, buffers);
    }

    /** Hands all rows to the consumer in order, on this thread. */
    public void forEachBatch(
            int batchSize, CancelToken token, Reservation memory, ObjIntConsumer<Batch> batchAndFirstRow) {
        try (Reservation scratch = memory.part()) {
            VectorBuffer[] buffers = BatchSelector.newBuffers(columns.length, scratch);
            for (int from = 0; from < size; from += batchSize) {
                token.check();
                batchAndFirstRow.accept(batch(from, Math.min(batchSize, size - from), buffers), from);
            }
        }
    }

    /** The same rows without any dictionary that is much larger than they are, which they would keep alive. */
    public RowSet detached() {
        Vector[] own = columns.clone();
        for (int column = 0; column < own.length; column++) {
            if (own[column] instanceof DictionaryVector coded
                    && coded.dictionary().size() / 4 > size) {
                own[column] = new ObjectVector(
                        IntStream.range(0, size).mapToObj(coded::get).toArray());
            }
        }
        return new RowSet(own, size);
    }

    /** A copy with the first so many listed rows. */
    public RowSet reordered(int[] rows, int count, Reservation memory) {
        for (Vector column : columns) {
            memory.reserve(((column instanceof WideVector ? 2L : 1L) * Long.BYTES + 2) * count);
        }
        return new RowSet(
                Arrays.stream(columns)
                        .map(column -> column.gather(rows, count, new VectorBuffer()))
                        .toArray(Vector[]::new),
                count);
    }
}
