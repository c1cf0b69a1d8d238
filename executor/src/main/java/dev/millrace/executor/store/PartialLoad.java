package dev.millrace.executor.store;

import dev.millrace.executor.store.StoredColumn.Format;
import dev.millrace.executor.store.TableVersion.Extent;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The finished segments of columns that are not yet whole. They outlive an interrupted load, and the next one goes on from
 * there, on whatever snapshot it has. One load at a time uses it, on any of its threads.
 */
final class PartialLoad {
    private final Map<Integer, Column> columns = new HashMap<>();

    /** By their first keys. They do not overlap. */
    private final NavigableMap<Long, Part> parts = new TreeMap<>();

    private TableSnapshot.@Nullable Fingerprint fingerprint;

    /** @param variety null unless it holds strings */
    record Column(Format format, @Nullable StringVariety variety) {}

    private record Part(Extent extent, Map<Integer, Segment> segments) {}

    synchronized boolean isEmpty() {
        return parts.isEmpty();
    }

    /** Drops the parts that a snapshot sees otherwise. It leaves the snapshot ready to give its fingerprint. */
    void resume(TableSnapshot snapshot) {
        List<KeyRange> changes = snapshot.differencesFrom(fingerprint);
        synchronized (this) {
            parts.values().removeIf(part -> !part.extent().keys().clip(changes).isEmpty());
        }
    }

    /** @param seen that of a snapshot which all parts match */
    void suspend(TableSnapshot.Fingerprint seen) {
        fingerprint = seen;
    }

    /** Drops the parts that do not line up with a version's segments. */
    synchronized void alignWith(List<Extent> extents) {
        Set<Extent> wanted = new HashSet<>(extents);
        parts.values().removeIf(part -> !wanted.contains(part.extent()));
    }

    /** The keys of the parts, in order. */
    synchronized List<KeyRange> ranges() {
        List<KeyRange> ranges = new ArrayList<>();
        for (Part part : parts.values()) {
            ranges.add(part.extent().keys());
        }
        return ranges;
    }

    /** The column that has been begun with this type, or else a new one for a table of so many rows. */
    synchronized Column column(int position, SqlType type, long rows) {
        Column column = columns.get(position);
        if (column == null || !column.format().type().equals(type)) {
            remove(List.of(position));
            column = new Column(new Format(position, type), type.kind().isString() ? new StringVariety(rows) : null);
            columns.put(position, column);
        }
        return column;
    }

    /** Null if it has not been read. */
    synchronized @Nullable Segment segment(KeyRange range, int position) {
        Part part = parts.get(range.from());
        return part == null ? null : part.segments().get(position);
    }

    /** Null if no column has been read for the range. */
    synchronized @Nullable Extent extent(KeyRange range) {
        Part part = parts.get(range.from());
        return part == null ? null : part.extent();
    }

    synchronized void put(Extent extent, int position, Segment segment) {
        Part part = parts.get(extent.keys().from());
        if (part == null) {
            part = new Part(extent, new HashMap<>());
            parts.put(extent.keys().from(), part);
        } else if (part.extent().rows() != extent.rows()) {
            throw new IllegalStateException("the column store disagrees with a snapshot that it matched");
        }
        part.segments().put(position, segment);
    }

    synchronized void remove(Collection<Integer> positions) {
        columns.keySet().removeAll(positions);
        for (Part part : parts.values()) {
            part.segments().keySet().removeAll(positions);
        }
        parts.values().removeIf(part -> part.segments().isEmpty());
    }

    synchronized long bytes() {
        long bytes = fingerprint == null ? 0 : fingerprint.size() * TableSnapshot.Fingerprint.BYTES_PER_ROW;
        for (Column column : columns.values()) {
            bytes += column.format().dictionary().bytes();
        }
        for (Part part : parts.values()) {
            for (Segment segment : part.segments().values()) {
                bytes += StoredColumn.bytesOf(segment);
            }
        }
        return bytes;
    }
}
