package dev.millrace.executor.sort;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import java.util.List;

/**
 * A stable merge sort of row numbers. Each travels with a long prefix of its keys, which decides most
 * comparisons without touching the rows. Chunks are sorted, and then merged in pairs, on all threads.
 */
public final class RowSorter {
    private static final int INSERTION_LIMIT = 12;
    private static final int CHUNK_ROWS = 8192;

    private final SortColumn[] keys;
    private final Vector[] vectors;

    /** While sorting, how many keys need no comparing once the prefixes are equal. */
    private int decidedKeys;

    private CancelToken token = new CancelToken();

    /** Row numbers and their prefixes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Entries(int[] rows, long[] prefixes) {
        void copyTo(int from, Entries target, int to, int count) {
            System.arraycopy(rows, from, target.rows, to, count);
            System.arraycopy(prefixes, from, target.prefixes, to, count);
        }
    }

    public RowSorter(RowSet rows, List<SortColumn> keys) {
        this.keys = keys.toArray(new SortColumn[0]);
        this.vectors = keys.stream().map(key -> rows.column(key.column())).toArray(Vector[]::new);
    }

    /** The numbers of the first so many rows, in sorted order. */
    public int[] sort(int size, Reservation memory, Workers workers) {
        token = workers.token();
        Entries sorted = new Entries(memory.ints(size), memory.longs(size));
        Entries spare = new Entries(memory.ints(size), memory.longs(size));
        sortChunks(sorted, spare, size, workers);
        for (long width = CHUNK_ROWS; width < size; width *= 2) {
            mergeRuns(sorted, spare, (int) width, size, workers);
            Entries merged = spare;
            spare = sorted;
            sorted = merged;
        }
        memory.release((2L * Long.BYTES + Integer.BYTES) * size);
        return sorted.rows();
    }

    /** Compares two rows by all keys. */
    public int compare(int left, int right) {
        return compareFrom(0, left, right);
    }

    private int compareFrom(int firstKey, int left, int right) {
        for (int key = firstKey; key < keys.length; key++) {
            int sign = keys[key].compare(vectors[key], left, vectors[key], right);
            if (sign != 0) {
                return sign;
            }
        }
        return 0;
    }

    private void sortChunks(Entries entries, Entries spare, int size, Workers workers) {
        SortPrefixes prefixes = new SortPrefixes(keys, vectors, size);
        decidedKeys = prefixes.decidedKeys();
        new Chunks(workers, CHUNK_ROWS).forEach(size, (from, to) -> {
            for (int row = from; row < to; row++) {
                entries.rows()[row] = row;
            }
            prefixes.write(from, to, entries.prefixes());
            entries.copyTo(from, spare, from, to - from);
            sortInto(spare, entries, from, to);
        });
    }

    private void mergeRuns(Entries source, Entries target, int width, int size, Workers workers) {
        workers.forEach((int) ((size + 2L * width - 1) / (2L * width)), pair -> {
            long from = 2L * width * pair;
            merge(source, target, (int) from, (int) Math.min(size, from + width), (int)
                    Math.min(size, from + 2L * width));
        });
    }

    /** Both hold the same entries on entry; the target has them sorted on return. */
    private void sortInto(Entries source, Entries target, int from, int to) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(target, from, to);
            return;
        }
        int middle = (from + to) >>> 1;
        sortInto(target, source, from, middle);
        sortInto(target, source, middle, to);
        merge(source, target, from, middle, to);
    }

    private void insertionSort(Entries entries, int from, int to) {
        int[] rows = entries.rows();
        long[] prefixes = entries.prefixes();
        for (int next = from + 1; next < to; next++) {
            int row = rows[next];
            long prefix = prefixes[next];
            int position = next;
            for (; position > from && precedes(prefix, row, prefixes[position - 1], rows[position - 1]); position--) {
                rows[position] = rows[position - 1];
                prefixes[position] = prefixes[position - 1];
            }
            rows[position] = row;
            prefixes[position] = prefix;
        }
    }

    private void merge(Entries source, Entries target, int from, int middle, int to) {
        int[] rows = source.rows();
        long[] prefixes = source.prefixes();
        int left = from;
        int right = middle;
        int out = from;
        boolean inOrder =
                middle == to || !precedes(prefixes[middle], rows[middle], prefixes[middle - 1], rows[middle - 1]);
        while (!inOrder && left < middle && right < to) {
            int taken = precedes(prefixes[right], rows[right], prefixes[left], rows[left]) ? right++ : left++;
            target.rows()[out] = rows[taken];
            target.prefixes()[out++] = prefixes[taken];
            if (out % CHUNK_ROWS == 0) {
                token.check();
            }
        }
        source.copyTo(left, target, out, middle - left);
        source.copyTo(right, target, out + middle - left, to - right);
    }

    private boolean precedes(long prefix, int row, long otherPrefix, int otherRow) {
        if (prefix != otherPrefix) {
            return prefix < otherPrefix;
        }
        // Comparing the values themselves may take any time.
        token.checkAt(row + 1);
        return compareFrom(decidedKeys, row, otherRow) < 0;
    }
}
