package dev.millrace.executor.store;

import java.util.List;
import java.util.Map;

/**
 * A table's rows as of one snapshot, cut into segments by row key. Columns come and go, but never change.
 *
 * @param extents the segments, which together cover all keys
 * @param columns by position; always has the row keys
 */
record TableVersion(TableSnapshot.Fingerprint fingerprint, List<Extent> extents, Map<Integer, StoredColumn> columns) {
    /** The keys that one segment is responsible for, and how many rows it has. */
    record Extent(KeyRange keys, int rows) {}

    long rows() {
        return extents.stream().mapToLong(Extent::rows).sum();
    }
}
