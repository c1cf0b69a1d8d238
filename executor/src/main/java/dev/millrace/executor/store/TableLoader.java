package dev.millrace.executor.store;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.store.StoredColumn.Format;
import dev.millrace.executor.store.TableVersion.Extent;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.ColumnData;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Selection;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** Makes the version of a table that matches a snapshot, from H2 and from the segments of an older version. */
final class TableLoader {
    private final TableSnapshot snapshot;
    private final int segmentRows;
    private final MemoryBudget budget;
    private final Reservation loaded;
    private final Workers workers;
    private final Map<StringDictionary, Long> dictionaryBytes = new HashMap<>();

    /** One segment of each of several columns, the row keys last. */
    private record Piece(Extent extent, List<Segment> segments) {}

    /** @param loaded receives the size of each new segment */
    TableLoader(TableSnapshot snapshot, int segmentRows, MemoryBudget budget, Reservation loaded, Workers workers) {
        this.snapshot = snapshot;
        this.segmentRows = segmentRows;
        this.budget = budget;
        this.loaded = loaded;
        this.workers = workers;
    }

    /** Reads the whole table. */
    TableVersion load(List<Format> formats) {
        snapshot.differencesFrom(null);
        List<KeyRange> ranges = new ArrayList<>();
        long from = Long.MIN_VALUE;
        for (long position = segmentRows; position < snapshot.size(); position += segmentRows) {
            long next = snapshot.keyAt(position);
            ranges.add(new KeyRange(from, next - 1));
            from = next;
        }
        ranges.add(new KeyRange(from, Long.MAX_VALUE));
        List<Format> withKeys = Lists.append(formats, new Format(Format.ROW_KEY, SqlType.BIGINT));
        return assemble(withKeys, inParallel(ranges.size(), index -> readPiece(ranges.get(index), withKeys)));
    }

    /** Adds columns to a version that matches the snapshot, in segments that line up with its own. */
    void addColumns(TableVersion version, List<Format> formats) {
        List<Extent> extents = version.extents();
        List<Piece> pieces =
                inParallel(extents.size(), index -> readPiece(extents.get(index).keys(), formats));
        if (!Lists.map(pieces, Piece::extent).equals(extents)) {
            throw new IllegalStateException("the column store disagrees with a snapshot that it matched");
        }
        version.columns().putAll(columns(formats, pieces));
    }

    /** Reads the changed ranges again, and shares every segment that none of them touches. */
    TableVersion patch(TableVersion old, List<KeyRange> changes) {
        List<StoredColumn> columns = new ArrayList<>(old.columns().values());
        columns.sort(Comparator.comparingInt(column -> -column.format().position()));
        List<Integer> touched = new ArrayList<>();
        List<List<Piece>> pieces = new ArrayList<>();
        for (int index = 0; index < old.extents().size(); index++) {
            int segment = index;
            pieces.add(List.of(
                    new Piece(old.extents().get(index), Lists.map(columns, column -> column.segment(segment)))));
            if (!old.extents().get(index).keys().clip(changes).isEmpty()) {
                touched.add(index);
            }
        }
        List<Format> formats = Lists.map(columns, StoredColumn::format);
        workers.forEach(touched.size(), task -> {
            Piece piece = pieces.get(touched.get(task)).get(0);
            pieces.set(touched.get(task), patched(piece, piece.extent().keys().clip(changes), formats));
        });
        return assemble(formats, pieces.stream().flatMap(List::stream).toList());
    }

    private Piece readPiece(KeyRange range, List<Format> formats) {
        try (Reservation scratch = new Reservation(budget)) {
            RowSet rows = read(range, formats, segmentRows, scratch);
            return encode(range, rows.batch(0, rows.size(), BatchSelector.newBuffers(rows.width())), formats);
        }
    }

    private List<Piece> patched(Piece old, List<KeyRange> changes, List<Format> formats) {
        try (Reservation scratch = new Reservation(budget)) {
            RowSetBuilder merged = new RowSetBuilder(formats.size(), scratch);
            ColumnData[] segments = old.segments().toArray(new ColumnData[0]);
            VectorBuffer[] buffers = BatchSelector.newBuffers(segments.length);
            int count = old.extent().rows();
            long[] keys = ((LongVector) segments[segments.length - 1].slice(0, count, new VectorBuffer())).values();
            int next = 0;
            for (KeyRange change : changes) {
                int found = Arrays.binarySearch(keys, next, count, change.from());
                int unchanged = (found >= 0 ? found : -found - 1) - next;
                merged.append(Batch.over(segments, Selection.range(next, unchanged), unchanged, buffers), unchanged);
                RowSet fresh = read(change, formats, 0, scratch);
                merged.append(fresh.batch(0, fresh.size(), buffers), fresh.size());
                found = Arrays.binarySearch(keys, next, count, change.to());
                next = found >= 0 ? found + 1 : -found - 1;
            }
            merged.append(
                    Batch.over(segments, Selection.range(next, count - next), count - next, buffers), count - next);
            return split(old.extent().keys(), merged.build(), formats);
        }
    }

    /** One piece, or several if the rows have outgrown a segment. */
    private List<Piece> split(KeyRange range, RowSet rows, List<Format> formats) {
        List<Piece> pieces = new ArrayList<>();
        VectorBuffer[] buffers = BatchSelector.newBuffers(rows.width());
        long fromKey = range.from();
        int from = 0;
        while (rows.size() - from >= 2 * segmentRows) {
            long nextKey = ((LongVector) rows.column(rows.width() - 1)).values()[from + segmentRows];
            pieces.add(encode(new KeyRange(fromKey, nextKey - 1), rows.batch(from, segmentRows, buffers), formats));
            fromKey = nextKey;
            from += segmentRows;
        }
        pieces.add(encode(new KeyRange(fromKey, range.to()), rows.batch(from, rows.size() - from, buffers), formats));
        return pieces;
    }

    private RowSet read(KeyRange range, List<Format> formats, int expectedRows, Reservation scratch) {
        List<Format> stored = Lists.filter(formats, format -> format.position() != Format.ROW_KEY);
        RowCollector collector = new RowCollector(
                stored.stream().mapToInt(Format::position).toArray(),
                Lists.map(stored, Format::type),
                snapshot.sharesValues(),
                scratch);
        collector.ensureCapacity((int) Math.min(expectedRows, snapshot.size()));
        snapshot.read(range, collector);
        return collector.build();
    }

    private Piece encode(KeyRange range, Batch rows, List<Format> formats) {
        List<Segment> segments = new ArrayList<>();
        for (int column = 0; column < formats.size(); column++) {
            Format format = formats.get(column);
            // An empty builder has no representation yet, but the row keys must always be longs.
            Vector vector =
                    rows.size() == 0 ? new VectorBuffer().encode(format.type(), new Object[0], 0) : rows.vector(column);
            reserveGrowth(format.dictionary());
            Segment segment = format.encode(vector, rows.size(), snapshot.sharesValues());
            reserveGrowth(format.dictionary());
            loaded.reserve(segment.bytes());
            segments.add(segment);
        }
        return new Piece(new Extent(range, rows.size()), segments);
    }

    /** Reserves what a dictionary has gained since the last call. Its strings can far outweigh the segments' codes. */
    private synchronized void reserveGrowth(StringDictionary dictionary) {
        long bytes = dictionary.bytes();
        Long before = dictionaryBytes.put(dictionary, bytes);
        loaded.reserve(before == null ? 0 : bytes - before);
    }

    private List<Piece> inParallel(int count, IntFunction<Piece> task) {
        Piece[] pieces = new Piece[count];
        workers.forEach(count, index -> pieces[index] = task.apply(index));
        return List.of(pieces);
    }

    private TableVersion assemble(List<Format> formats, List<Piece> pieces) {
        return new TableVersion(
                snapshot.fingerprint(),
                Lists.map(pieces, Piece::extent),
                new ConcurrentHashMap<>(columns(formats, pieces)));
    }

    private static Map<Integer, StoredColumn> columns(List<Format> formats, List<Piece> pieces) {
        Map<Integer, StoredColumn> columns = new HashMap<>();
        for (int index = 0; index < formats.size(); index++) {
            int column = index;
            columns.put(
                    formats.get(column).position(),
                    new StoredColumn(
                            formats.get(column),
                            Lists.map(pieces, piece -> piece.segments().get(column))));
        }
        return columns;
    }
}
