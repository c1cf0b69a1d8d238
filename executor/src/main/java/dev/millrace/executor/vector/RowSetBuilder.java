package dev.millrace.executor.vector;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Chunks;
import java.util.Arrays;
import java.util.List;

/** Copies batches into a {@link RowSet}. */
public final class RowSetBuilder {
    private final VectorBuilder[] columns;
    private int size;

    public RowSetBuilder(int width, Reservation memory) {
        columns = new VectorBuilder[width];
        Arrays.setAll(columns, column -> new VectorBuilder(memory));
    }

    public int size() {
        return size;
    }

    public void append(Batch batch) {
        append(batch, batch.size());
    }

    /** Appends the first rows of a batch. */
    public void append(Batch batch, int count) {
        append(batch, count, 0);
    }

    /** The same; see {@link VectorBuilder#append(Vector, int, int)}. */
    public void append(Batch batch, int count, int expectedSize) {
        for (int column = 0; column < columns.length; column++) {
            columns[column].append(batch.vector(column), count, expectedSize);
        }
        size = Math.addExact(size, count);
    }

    /** Appends all rows of a set; see {@link VectorBuilder#append(Vector, int, int)}. */
    public void append(RowSet rows, int expectedSize) {
        for (int column = 0; column < columns.length; column++) {
            columns[column].append(rows.column(column), rows.size(), expectedSize);
        }
        size = Math.addExact(size, rows.size());
    }

    /** Moves the rows of other builders here, a column to a thread, and releases them. */
    public void absorb(List<RowSetBuilder> others, Chunks chunks) {
        int total = others.stream().map(RowSetBuilder::size).reduce(size, Math::addExact);
        chunks.workersFor(total - size).forEach(columns.length, column -> {
            for (RowSetBuilder other : others) {
                columns[column].append(other.columns[column].build(), other.size, total);
                other.columns[column].release();
            }
        });
        size = total;
    }

    public RowSet build() {
        return new RowSet(Arrays.stream(columns).map(VectorBuilder::build).toArray(Vector[]::new), size);
    }

    /** The same, with a row of NULLs just past the end, at which an outer join can point its unmatched rows. */
    public RowSet buildWithNullRow() {
        for (VectorBuilder column : columns) {
            column.appendNull();
        }
        return build();
    }

    public void release() {
        for (VectorBuilder column : columns) {
            column.release();
        }
    }
}
