package dev.millrace.executor.window;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Counts and finds, in constant time, the positions whose value is not NULL, or all positions. */
final class CountedRows {
    private final int @Nullable [] countBefore;
    private final int[] positions;

    CountedRows(Vector values, int size, boolean skipsNulls, Reservation memory) {
        countBefore = skipsNulls && values.mayHaveNulls() ? memory.ints(size + 1) : null;
        positions = memory.ints(countBefore == null ? 0 : size);
        for (int position = 0; countBefore != null && position < size; position++) {
            positions[countBefore[position]] = position;
            countBefore[position + 1] = countBefore[position] + (values.isNull(position) ? 0 : 1);
        }
    }

    int before(int position) {
        return countBefore == null ? position : countBefore[position];
    }

    int within(int[] spans) {
        int count = 0;
        for (int span = 0; span < spans.length; span += 2) {
            count += before(spans[span + 1]) - before(spans[span]);
        }
        return count;
    }

    /** The position that has so many counted ones before it in the spans; -1 if they hold too few. */
    int find(int[] spans, long preceding) {
        long rest = preceding;
        for (int span = 0; rest >= 0 && span < spans.length; span += 2) {
            int count = before(spans[span + 1]) - before(spans[span]);
            if (rest < count) {
                int number = before(spans[span]) + (int) rest;
                return countBefore == null ? number : positions[number];
            }
            rest -= count;
        }
        return -1;
    }
}
