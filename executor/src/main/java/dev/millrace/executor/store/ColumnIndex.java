package dev.millrace.executor.store;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a stored column of whole numbers, listed by value. Each bucket covers a stretch of values: a single one if
 * they are dense, as generated keys are. Rows are numbered through all segments.
 */
public final class ColumnIndex {
    private static final int BATCH_ROWS = 2048;

    private final long min;
    private final long max;
    private final int shift;

    /** Where each bucket's rows start, and a final end. */
    private final int[] starts;

    /** Null if the values ascend without a NULL, so that a position is its own row. */
    private final int @Nullable [] rows;

    private interface Visitor {
        void visit(LongVector values, int count, int firstRow);
    }

    /** All segments must hold longs, between the bounds of the zones. */
    ColumnIndex(List<Segment> segments, int[] segmentStarts, ZoneMap zones, Reservation memory, CancelToken token) {
        int rowCount = segmentStarts[segments.size()];
        min = zones.min();
        max = zones.max();
        shift = Math.max(0, Long.numberOfLeadingZeros(rowCount) - Long.numberOfLeadingZeros(max - min));
        // One more at the front, so that filling the buckets leaves each entry at the start of its own.
        int[] ends = memory.ints(bucket(max) + 3);
        long[] previous = {min};
        boolean[] ascending = {true};
        forEachBatch(segments, segmentStarts, memory, token, (vector, count, firstRow) -> {
            ascending[0] &= countInto(ends, vector, count, previous[0]);
            previous[0] = vector.values()[count - 1];
        });
        for (int bucket = 1; bucket < ends.length; bucket++) {
            ends[bucket] += ends[bucket - 1];
        }
        starts = ends;
        if (ascending[0]) {
            System.arraycopy(ends, 1, ends, 0, ends.length - 1);
            rows = null;
            return;
        }
        int[] listed = memory.ints(rowCount);
        forEachBatch(segments, segmentStarts, memory, token, (vector, count, firstRow) -> {
            for (int row = 0; row < count; row++) {
                if (!vector.isNull(row)) {
                    listed[ends[bucket(vector.values()[row]) + 1]++] = firstRow + row;
                }
            }
        });
        rows = listed;
    }

    /** The most that the index of so many rows takes. */
    static long mostBytes(long rowCount) {
        return 3L * Integer.BYTES * (rowCount + 1);
    }

    long bytes() {
        return (long) Integer.BYTES * (starts.length + (rows == null ? 0 : rows.length));
    }

    /**
     * Sets the bit of each row that has one of the keys, and perhaps of a few with values near them.
     *
     * @param marks all clear
     * @return how many it has set; -1, leaving some set, if that would be more than {@code mostRows}
     */
    public int mark(LongVector keys, int count, long[] marks, int mostRows) {
        int marked = 0;
        for (int index = 0; index < count; index++) {
            long key = keys.values()[index];
            if (key < min || key > max || keys.isNull(index)) {
                continue;
            }
            int from = starts[bucket(key)];
            int to = starts[bucket(key) + 1];
            if (from == to || (marks[row(from) >>> 6] & (1L << row(from))) != 0) {
                continue;
            }
            marked += to - from;
            if (marked > mostRows) {
                return -1;
            }
            for (int position = from; position < to; position++) {
                int row = row(position);
                marks[row >>> 6] |= 1L << row;
            }
        }
        return marked;
    }

    private int row(int position) {
        return rows == null ? position : rows[position];
    }

    private int bucket(long value) {
        return (int) ((value - min) >>> shift);
    }

    /** Returns whether the values go on ascending. */
    private boolean countInto(int[] sizes, LongVector vector, int count, long before) {
        long[] values = vector.values();
        boolean ascending = !vector.mayHaveNulls();
        long previous = before;
        for (int row = 0; row < count; row++) {
            if (!vector.isNull(row)) {
                sizes[bucket(values[row]) + 2]++;
                ascending &= values[row] >= previous;
                previous = values[row];
            }
        }
        return ascending;
    }

    private static void forEachBatch(
            List<Segment> segments, int[] segmentStarts, Reservation memory, CancelToken token, Visitor visitor) {
        try (Reservation scratch = memory.part()) {
            VectorBuffer buffer = new VectorBuffer(scratch);
            for (int segment = 0; segment < segments.size(); segment++) {
                token.check();
                int size = segmentStarts[segment + 1] - segmentStarts[segment];
                for (int from = 0; from < size; from += BATCH_ROWS) {
                    int count = Math.min(BATCH_ROWS, size - from);
                    LongVector values = (LongVector) segments.get(segment).slice(from, count, buffer);
                    visitor.visit(values, count, segmentStarts[segment] + from);
                }
            }
        }
    }
}
