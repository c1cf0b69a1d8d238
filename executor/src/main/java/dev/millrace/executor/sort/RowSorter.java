package dev.millrace.executor.sort;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import java.util.List;

/** Sorts row numbers stably, by a normalized form of their keys that decides most of the order without touching the rows again. */
public final class RowSorter {
    private final SortColumn[] keys;
    private final Vector[] vectors;

    public RowSorter(RowSet rows, List<SortColumn> keys) {
        this.keys = keys.toArray(new SortColumn[0]);
        this.vectors = keys.stream().map(key -> rows.column(key.column())).toArray(Vector[]::new);
    }

    /** The numbers of the first so many rows, in sorted order. */
    public int[] sort(int size, Reservation memory, Workers workers) {
        int[] rows = memory.ints(size);
        if (size > 1) {
            try (Reservation scratch = memory.part()) {
                new RadixSorter(this, new NormalizedKey(keys, vectors, size, scratch, workers), rows, scratch, workers)
                        .sort();
            }
        }
        return rows;
    }

    /** Compares two rows by all keys. */
    public int compare(int left, int right) {
        return compareFrom(0, left, right);
    }

    int keyCount() {
        return keys.length;
    }

    int compareFrom(int firstKey, int left, int right) {
        for (int key = firstKey; key < keys.length; key++) {
            int sign = keys[key].compare(vectors[key], left, vectors[key], right);
            if (sign != 0) {
                return sign;
            }
        }
        return 0;
    }
}
