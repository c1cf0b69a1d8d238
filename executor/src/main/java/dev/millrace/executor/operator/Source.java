package dev.millrace.executor.operator;

import java.util.function.IntPredicate;

/** Rows in numbered morsels, which threads can read independently. */
public interface Source {
    int morsels();

    /** A reader for one thread. Given a morsel, it pushes its batches, and returns false if told to stop. */
    IntPredicate reader(Operator output);

    /** Pushes all rows on this thread; false if told to stop. */
    default boolean readAll(Operator output) {
        IntPredicate reader = reader(output);
        for (int morsel = 0; morsel < morsels(); morsel++) {
            if (!reader.test(morsel)) {
                return false;
            }
        }
        return true;
    }
}
