package dev.millrace.executor.sort;

import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.task.Workers;
import java.util.function.IntBinaryOperator;

/** A stable merge sort of row numbers, for values that can only be compared. */
final class MergeSorter {
    private static final int INSERTION_LIMIT = 12;
    private static final int CHUNK_ROWS = 8192;

    private final IntBinaryOperator order;
    private final Workers workers;

    MergeSorter(IntBinaryOperator order, Workers workers) {
        this.order = order;
        this.workers = workers;
    }

    /** Sorts a range of the rows, and overwrites that of the spare array. Chunks are sorted, and then merged in pairs. */
    void sort(int[] rows, int[] spare, int from, int to) {
        int size = to - from;
        System.arraycopy(rows, from, spare, from, size);
        if (size <= CHUNK_ROWS) {
            sortInto(spare, rows, from, to);
            return;
        }
        new Chunks(workers, CHUNK_ROWS).forEach(size, (start, end) -> sortInto(spare, rows, from + start, from + end));
        for (long width = CHUNK_ROWS; width < size; width *= 2) {
            long run = width;
            workers.forEach((int) ((size + 2 * run - 1) / (2 * run)), pair -> {
                long start = from + 2 * run * pair;
                merge(rows, spare, (int) start, (int) Math.min(to, start + run), (int) Math.min(to, start + 2 * run));
            });
            System.arraycopy(spare, from, rows, from, size);
        }
    }

    /** Both hold the same rows on entry; the target has them sorted on return. */
    private void sortInto(int[] source, int[] target, int from, int to) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(target, from, to);
            return;
        }
        int middle = (from + to) >>> 1;
        sortInto(target, source, from, middle);
        sortInto(target, source, middle, to);
        merge(source, target, from, middle, to);
    }

    private void insertionSort(int[] rows, int from, int to) {
        for (int next = from + 1; next < to; next++) {
            int row = rows[next];
            int position = next;
            for (; position > from && precedes(row, rows[position - 1]); position--) {
                rows[position] = rows[position - 1];
            }
            rows[position] = row;
        }
    }

    private void merge(int[] source, int[] target, int from, int middle, int to) {
        int left = from;
        int right = middle;
        int out = from;
        boolean inOrder = middle == to || !precedes(source[middle], source[middle - 1]);
        while (!inOrder && left < middle && right < to) {
            target[out++] = source[precedes(source[right], source[left]) ? right++ : left++];
            if (out % CHUNK_ROWS == 0) {
                workers.token().check();
            }
        }
        System.arraycopy(source, left, target, out, middle - left);
        System.arraycopy(source, right, target, out + middle - left, to - right);
    }

    private boolean precedes(int row, int other) {
        // Comparing the values themselves may take any time.
        workers.token().checkAt(row + 1);
        return order.applyAsInt(row, other) < 0;
    }
}
