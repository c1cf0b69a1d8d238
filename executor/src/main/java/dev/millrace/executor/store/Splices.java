package dev.millrace.executor.store;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The runs of rows in one segment that are to be replaced, each by the next so many of a list of fresh rows. */
final class Splices {
    private final int oldRows;
    private final int[] starts;
    private final int[] removed;
    private final int[] inserted;
    private int count;
    private int removedRows;
    private int freshRows;

    /** @param capacity how many runs there will be */
    Splices(int oldRows, int capacity) {
        this.oldRows = oldRows;
        starts = new int[capacity];
        removed = new int[capacity];
        inserted = new int[capacity];
    }

    /** Replaces the rows from {@code start} up to, but without, {@code end}. Runs are added in order. */
    void add(int start, int end, int fresh) {
        starts[count] = start;
        removed[count] = end - start;
        inserted[count++] = fresh;
        removedRows += end - start;
        freshRows += fresh;
    }

    int oldRows() {
        return oldRows;
    }

    int freshRows() {
        return freshRows;
    }

    int newRows() {
        return oldRows - removedRows + freshRows;
    }

    /** Whether every run keeps its length, as under an update. */
    boolean keepPositions() {
        return Arrays.equals(removed, inserted);
    }

    /** The positions of the rows that go. */
    int[] replacedRows() {
        int[] rows = new int[removedRows];
        int next = 0;
        for (int run = 0; run < count; run++) {
            for (int row = 0; row < removed[run]; row++) {
                rows[next++] = starts[run] + row;
            }
        }
        return rows;
    }

    /** Receives the result, piece by piece. */
    interface Copier {
        void copy(boolean fromFresh, int from, int to, int length);
    }

    void forEachPiece(Copier copier) {
        int old = 0;
        int fresh = 0;
        int to = 0;
        for (int run = 0; run < count; run++) {
            copier.copy(false, old, to, starts[run] - old);
            to += starts[run] - old;
            copier.copy(true, fresh, to, inserted[run]);
            to += inserted[run];
            fresh += inserted[run];
            old = starts[run] + removed[run];
        }
        copier.copy(false, old, to, oldRows - old);
    }

    /** As {@link #apply}, for flags whose array is null if none is set. */
    boolean @Nullable [] applyToNulls(boolean @Nullable [] old, boolean @Nullable [] fresh) {
        return old == null && fresh == null
                ? null
                : apply(
                        boolean[].class,
                        old == null ? new boolean[oldRows] : old,
                        fresh == null ? new boolean[freshRows] : fresh);
    }

    /** The result for two arrays of one type, in a third. */
    <A> A apply(Class<A> type, A old, A fresh) {
        Object result = Array.newInstance(old.getClass().getComponentType(), newRows());
        forEachPiece(
                (fromFresh, from, to, length) -> System.arraycopy(fromFresh ? fresh : old, from, result, to, length));
        return type.cast(result);
    }
}
