package dev.millrace.executor.store;

import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A table's rows as of one snapshot, cut into segments by row key. Columns come and go, but never change.
 *
 * @param extents the segments, which together cover all keys
 * @param columns by position; always has the row keys
 */
record TableVersion(TableSnapshot.Fingerprint fingerprint, List<Extent> extents, Map<Integer, StoredColumn> columns) {
    /** The keys that one segment is responsible for, and how many rows it has. */
    record Extent(KeyRange keys, int rows) {}

    static long rows(List<Extent> extents) {
        long rows = 0;
        for (Extent extent : extents) {
            rows += extent.rows();
        }
        return rows;
    }

    /** A copy of a list that has an element per segment, with those at some positions replaced. */
    static <T> List<T> replacing(List<T> old, NavigableMap<Integer, List<T>> replacements) {
        List<T> replaced = new ArrayList<>(old);
        replacements.descendingMap().forEach((index, elements) -> {
            replaced.set(index, elements.get(0));
            if (elements.size() > 1) {
                replaced.addAll(index + 1, elements.subList(1, elements.size()));
            }
        });
        return replaced;
    }

    long rows() {
        return rows(extents);
    }

    /** Eviction may take columns from a published version at any time, but not from this copy. */
    TableVersion copy() {
        return new TableVersion(fingerprint, extents, new ConcurrentHashMap<>(columns));
    }

    /** Those of the wanted columns that it lacks. H2 can widen a column's type without touching its rows. */
    Map<Integer, SqlType> missing(Map<Integer, SqlType> wanted) {
        Map<Integer, SqlType> missing = new TreeMap<>();
        wanted.forEach((position, type) -> {
            StoredColumn column = columns.get(position);
            if (column == null || !column.format().type().equals(type)) {
                missing.put(position, type);
            }
        });
        return missing;
    }
}
