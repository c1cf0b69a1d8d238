package dev.millrace.executor.aggregate;

import dev.millrace.executor.vector.Vector;
import org.jspecify.annotations.Nullable;

/** One aggregate's state for all groups of one run of rows. NULL values are ignored. */
public interface Accumulator {
    /** Makes room for group numbers below the capacity, which only grows. */
    void resize(int capacity);

    /**
     * Adds a batch's values.
     *
     * @param groups each row's group; null if all are in group 0 */
    void add(Vector values, int @Nullable [] groups, int count);

    /**
     * Takes over the state of an accumulator of the same class whose rows came after this one's.
     *
     * @param groups for each of the other's groups, its number here
     */
    void absorb(Accumulator later, int[] groups, int groupCount);
}
