package dev.millrace.executor.vector;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** The rows that a query returns: a {@link RowSet}, or too many for the heap. For one thread at a time. */
public interface ResultRows {
    int size();

    /** In the class that {@link TypeKind} names. */
    @Nullable
    Object value(int row, int column);

    /** The same rows, read into reserved memory if they are elsewhere. */
    RowSet onHeap(Reservation memory);

    /** Removes their temporary file, if they have one; they cannot be read after that. Any thread may call it, any number of times. */
    void release();

    /** Releases the rows, and tells how many there were. */
    default int discard() {
        release();
        return size();
    }
}
