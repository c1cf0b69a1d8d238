package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;

/** Finds the rows of a batch for which a predicate is true. */
public interface Condition {
    /** Writes their positions in ascending order, and returns how many there are. The array has room for all rows. */
    int select(Batch batch, int[] rows);
}
