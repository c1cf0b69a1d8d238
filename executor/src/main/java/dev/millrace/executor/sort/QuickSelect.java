package dev.millrace.executor.sort;

/** Finds the value at one position of the sorted order, in linear time on average. */
public final class QuickSelect {
    private QuickSelect() {}

    /** The value that sorting the first {@code size} values would put at the position. It reorders them. */
    public static long valueAt(long[] values, int size, int position) {
        int from = 0;
        int to = size - 1;
        while (from < to) {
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
        return values[position];
    }
}
