package dev.millrace.executor.sort;

import java.util.Arrays;

/** Finds the value at one position of the sorted order, in linear time on average. */
public final class QuickSelect {
    /** Twice what good pivots need for any array. Values that defeat the choice of pivots are sorted instead. */
    private static final int MOST_ROUNDS = 64;

    private QuickSelect() {}

    /** The value that sorting the first {@code size} values would put at the position. It reorders them. */
    public static long valueAt(long[] values, int size, int position) {
        select(values, 0, size, position);
        return values[position];
    }

    /** Reorders a range so that no value before the position is greater than the one there, and none after it less. */
    public static void select(long[] values, int start, int end, int position) {
        int from = start;
        int to = end - 1;
        for (int round = 0; from < to; round++) {
            if (round == MOST_ROUNDS) {
                Arrays.sort(values, from, to + 1);
                return;
            }
            long pivot = values[position];
            int left = from;
            int right = to;
            while (left <= right) {
                while (values[left] < pivot) {
                    left++;
                }
                while (values[right] > pivot) {
                    right--;
                }
                if (left <= right) {
                    long moved = values[left];
                    values[left++] = values[right];
                    values[right--] = moved;
                }
            }
            from = right < position ? left : from;
            to = position < left ? right : to;
        }
    }

    /** The same for the first position of the range, in one pass. */
    public static void selectLeast(long[] values, int start, int end) {
        int least = start;
        for (int position = start + 1; position < end; position++) {
            least = values[position] < values[least] ? position : least;
        }
        long moved = values[start];
        values[start] = values[least];
        values[least] = moved;
    }
}
