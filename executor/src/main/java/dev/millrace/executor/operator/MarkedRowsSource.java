package dev.millrace.executor.operator;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.ColumnData;
import dev.millrace.executor.vector.Selection;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Streams the rows of a stored table that an index has marked, in the order in which a scan would meet them. */
public final class MarkedRowsSource implements Source {
    private final TableData table;
    private final int[] columns;
    private final int[] segments;
    private final int[] segmentStarts;
    private final long[] marks;
    private final int batchSize;
    private final int morsels;

    /**
     * @param segments those that may have wanted rows
     * @param marks a bit for each row of the table, of which {@code marked} are set
     */
    public MarkedRowsSource(TableData table, int[] columns, int[] segments, long[] marks, int marked, int batchSize) {
        this.table = table;
        this.columns = columns;
        this.segments = segments;
        this.segmentStarts = table.segmentStarts();
        this.marks = marks;
        this.batchSize = batchSize;
        // A few rows are not worth waking another thread for.
        this.morsels = Math.min(segments.length, (marked + batchSize - 1) / batchSize);
    }

    @Override
    public int morsels() {
        return morsels;
    }

    /** How many rows of its segments it leaves out. */
    public long skippedRows() {
        long skipped = 0;
        for (int segment : segments) {
            skipped += table.rows(segment);
            int end = segmentStarts[segment + 1];
            for (int row = next(segmentStarts[segment], end); row < end; row = next(row + 1, end)) {
                skipped--;
            }
        }
        return skipped;
    }

    @Override
    public IntPredicate reader(Operator output, Reservation scratch) {
        VectorBuffer[] buffers = BatchSelector.newBuffers(columns.length, scratch);
        int[] rows = scratch.ints(batchSize);
        return morsel -> {
            for (int index = firstSegment(morsel); index < firstSegment(morsel + 1); index++) {
                if (!push(segments[index], rows, buffers, output)) {
                    return false;
                }
            }
            return true;
        };
    }

    private int firstSegment(int morsel) {
        return (int) ((long) morsel * segments.length / morsels);
    }

    private boolean push(int segment, int[] rows, VectorBuffer[] buffers, Operator output) {
        int start = segmentStarts[segment];
        int end = segmentStarts[segment + 1];
        int row = next(start, end);
        while (row < end) {
            int count = 0;
            for (; row < end && count < rows.length; row = next(row + 1, end)) {
                rows[count++] = row - start;
            }
            ColumnData[] data = new ColumnData[columns.length];
            Arrays.setAll(data, column -> table.segment(columns[column], segment));
            if (!output.push(Batch.over(data, Selection.of(rows, count), count, buffers))) {
                return false;
            }
        }
        return true;
    }

    /** The first marked row from this one on; at least {@code end} if there is none before that. */
    private int next(int from, int end) {
        for (int row = from; row < end; row = (row | (Long.SIZE - 1)) + 1) {
            long later = marks[row >>> 6] >>> row;
            if (later != 0) {
                return row + Long.numberOfTrailingZeros(later);
            }
        }
        return end;
    }
}
