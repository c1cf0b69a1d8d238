package dev.millrace.executor.vector;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Which rows of a source a column of a batch shows: adjacent ones, listed ones, or some of another selection's. */
public final class Selection {
    /** Those of a vector that starts with its batch. */
    static final Selection FIRST_ROWS = range(0, Integer.MAX_VALUE);

    private final int count;
    private final int offset;
    private int @Nullable [] rows;
    private @Nullable Supplier<int[]> pendingRows;

    private Selection(int count, int offset, int @Nullable [] rows) {
        this.count = count;
        this.offset = offset;
        this.rows = rows;
    }

    public static Selection range(int from, int count) {
        return new Selection(count, from, null);
    }

    public static Selection of(int[] rows, int count) {
        return new Selection(count, 0, rows);
    }

    /** Some of these rows, by their positions here. The list is worked out, in the buffer, only if it is read. */
    Selection narrow(int[] picks, int picked, VectorBuffer buffer) {
        Selection narrowed = new Selection(picked, 0, null);
        narrowed.pendingRows = () -> compose(picks, picked, buffer);
        return narrowed;
    }

    Vector read(ColumnData source, VectorBuffer buffer) {
        int[] listed = rows();
        return listed == null ? source.slice(offset, count, buffer) : source.gather(listed, count, buffer);
    }

    /** The first of adjacent rows. */
    public int offset() {
        return offset;
    }

    /** Null if they are adjacent. */
    public int @Nullable [] rows() {
        if (pendingRows != null) {
            rows = pendingRows.get();
            pendingRows = null;
        }
        return rows;
    }

    private int[] compose(int[] picks, int picked, VectorBuffer buffer) {
        int[] listed = rows();
        if (listed == null && offset == 0) {
            return picks;
        }
        int[] composed = buffer.codes(picked);
        if (listed == null) {
            for (int index = 0; index < picked; index++) {
                composed[index] = picks[index] + offset;
            }
        } else {
            for (int index = 0; index < picked; index++) {
                composed[index] = listed[picks[index]];
            }
        }
        return composed;
    }
}
