package dev.millrace.executor.operator;

import dev.millrace.executor.memory.Reservation;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Rows in numbered morsels, which threads can read independently. */
public interface Source {
    int morsels();

    /**
     * A reader for one thread. Given a morsel, it pushes its batches, and returns false if told to stop.
     *
     * @param scratch for its buffers; the caller closes it once the reader is done
     */
    IntPredicate reader(Operator output, Reservation scratch);

    /** Pushes all rows on this thread; false if told to stop. */
    default boolean readAll(Operator output, Reservation memory) {
        try (Reservation scratch = memory.part()) {
            return IntStream.range(0, morsels()).allMatch(reader(output, scratch));
        }
    }
}
