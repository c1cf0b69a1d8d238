package dev.millrace.executor.vector;

import org.jspecify.annotations.Nullable;

/** Values from which the vectors of a batch can be made: another vector, or a stored segment. */
public interface ColumnData {
    /** The values of {@code count} adjacent rows. */
    Vector slice(int from, int count, VectorBuffer buffer);

    /** The values of the first {@code count} listed rows. */
    Vector gather(int[] rows, int count, VectorBuffer buffer);

    /** Null unless a loop can read the values in place. */
    default @Nullable Packed packed() {
        return null;
    }
}
