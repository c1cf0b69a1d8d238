package dev.millrace.executor.spill;

import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import java.util.List;

/** An order of rows that may be in different sets, all with the same columns. */
record RowOrder(List<SortColumn> keys) {
    int compare(RowSet left, int leftRow, RowSet right, int rightRow) {
        for (SortColumn key : keys) {
            int sign = key.compare(left.column(key.column()), leftRow, right.column(key.column()), rightRow);
            if (sign != 0) {
                return sign;
            }
        }
        return 0;
    }

    /** Among sorted rows from a position on, the first that comes after the target, or else that is not before it. */
    int search(RowSet sorted, int from, RowSet targets, int target, boolean after) {
        int low = from;
        int high = sorted.size();
        SortColumn first = keys.get(0);
        if (!first.descending()
                && sorted.column(first.column()) instanceof LongVector values
                && targets.column(first.column()) instanceof LongVector wanted
                && values.codec() == wanted.codec()
                && !values.mayHaveNulls()
                && !wanted.isNull(target)) {
            // Plain numbers settle most searches, and leave only the rows that agree in the first key.
            long value = wanted.values()[target];
            low = firstNotBelow(values.values(), low, high, value);
            high = low == high || values.values()[low] != value ? low : high;
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(sorted, middle, targets, target) < (after ? 1 : 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static int firstNotBelow(long[] sorted, int from, int to, long value) {
        int low = from;
        for (int count = to - from; count > 0; count /= 2) {
            low += sorted[low + (count - 1) / 2] < value ? (count + 1) / 2 : 0;
        }
        return low;
    }
}
