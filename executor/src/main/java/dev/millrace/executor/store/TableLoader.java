package dev.millrace.executor.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.store.StoredColumn.Format;
import dev.millrace.executor.store.TableVersion.Extent;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.catalog.ColumnPart;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads columns from a snapshot, and encodes them as segments. */
final class TableLoader {
    private static final int MIN_DISTINCT_STRINGS = 3;

    /** A large dictionary may take this share of the free memory. */
    private static final int DICTIONARY_SHARE = 4;

    private final TableSnapshot snapshot;
    private final int segmentRows;
    private final MemoryBudget budget;
    private final Reservation loaded;
    private final Workers workers;
    private final Map<StringDictionary, Long> dictionaryBytes = new HashMap<>();

    /** Of the string columns that are being loaded whole. */
    private final Map<Format, StringVariety> varieties = new HashMap<>();

    /** One segment of each of several columns. */
    record Piece(Extent extent, List<Segment> segments) {}

    /** @param loaded receives the size of each new segment */
    TableLoader(TableSnapshot snapshot, int segmentRows, MemoryBudget budget, Reservation loaded, Workers workers) {
        this.snapshot = snapshot;
        this.segmentRows = segmentRows;
        this.budget = budget;
        this.loaded = loaded;
        this.workers = workers;
    }

    /** Reads the whole table. */
    TableVersion load(Map<Integer, SqlType> wanted) {
        loaded.reserve(snapshot.size() * TableSnapshot.Fingerprint.BYTES_PER_ROW);
        snapshot.differencesFrom(null);
        List<Format> formats = Lists.append(newFormats(wanted), new Format(Format.ROW_KEY, SqlType.BIGINT));
        List<Piece> pieces = readAnew(KeyRange.ALL, formats);
        return new TableVersion(snapshot.fingerprint(), Lists.map(pieces, Piece::extent), columns(formats, pieces));
    }

    /** Adds columns to a version that matches the snapshot, in segments that line up with its own. */
    void addColumns(TableVersion version, Map<Integer, SqlType> wanted) {
        List<Format> formats = newFormats(wanted);
        List<Piece> pieces = readPieces(Lists.map(version.extents(), Extent::keys), formats);
        if (!Lists.map(pieces, Piece::extent).equals(version.extents())) {
            throw new IllegalStateException("the column store disagrees with a snapshot that it matched");
        }
        version.columns().putAll(columns(formats, pieces));
    }

    /** Reads a range in pieces of the usual size. The row keys, if wanted, are the last of the formats. */
    List<Piece> readAnew(KeyRange range, List<Format> formats) {
        List<KeyRange> ranges = new ArrayList<>();
        long from = range.from();
        long end = snapshot.positionOf(range.to());
        for (long position = snapshot.positionOf(from) + segmentRows; position < end; position += segmentRows) {
            long next = snapshot.keyAt(position);
            ranges.add(new KeyRange(from, next - 1));
            from = next;
        }
        ranges.add(new KeyRange(from, range.to()));
        return readPieces(ranges, formats);
    }

    /** Collects the formats' columns, and after them the row keys. */
    RowCollector newCollector(List<Format> formats, Reservation scratch) {
        List<Format> stored = Lists.filter(formats, format -> format.position() != Format.ROW_KEY);
        return new RowCollector(
                stored.stream().mapToInt(Format::position).toArray(),
                Lists.map(stored, Format::type),
                snapshot.sharesValues(),
                scratch,
                workers.token());
    }

    Segment encode(Format format, Vector vector, int count) {
        // Without rows a vector may have any representation, but the row keys must always be longs.
        Vector values = count == 0 ? new VectorBuffer().encode(format.type(), new Object[0], 0) : vector;
        int maxDistinct = Math.max(MIN_DISTINCT_STRINGS, segmentRows / 4);
        return requireNonNull(reserving(format, () -> format.encode(values, count, maxDistinct, sharesValues(format))));
    }

    /** Makes a segment, if the maker can, and reserves its memory. */
    @Nullable
    Segment reserving(Format format, Supplier<@Nullable Segment> maker) {
        reserveGrowth(format);
        Segment segment = maker.get();
        reserveGrowth(format);
        loaded.reserve(segment == null ? 0 : segment.bytes());
        return segment;
    }

    /** The text of a CLOB is always a copy. */
    private boolean sharesValues(Format format) {
        return snapshot.sharesValues() && ColumnPart.at(format.position()) == ColumnPart.VALUE;
    }

    private List<Piece> readPieces(List<KeyRange> ranges, List<Format> formats) {
        Piece[] pieces = new Piece[ranges.size()];
        workers.forEach(pieces.length, index -> pieces[index] = readPiece(ranges.get(index), formats));
        return List.of(pieces);
    }

    private Piece readPiece(KeyRange range, List<Format> formats) {
        try (Reservation scratch = new Reservation(budget)) {
            RowCollector collector = newCollector(formats, scratch);
            collector.ensureCapacity((int) Math.min(segmentRows, snapshot.size()));
            snapshot.read(range, collector);
            RowSet rows = collector.build();
            List<Segment> segments = new ArrayList<>();
            for (Format format : formats) {
                workers.token().check();
                Vector values = rows.column(segments.size());
                segments.add(encode(format, values, rows.size()));
                StringVariety variety = varieties.get(format);
                if (variety != null) {
                    variety.add(values, rows.size());
                }
            }
            return new Piece(new Extent(range, rows.size()), segments);
        }
    }

    /** Reserves what a dictionary has gained since the last call. Its strings can far outweigh the segments' codes. */
    private void reserveGrowth(Format format) {
        if (format.type().mayHaveDictionary()) {
            synchronized (dictionaryBytes) {
                long bytes = format.dictionary().bytes();
                Long before = dictionaryBytes.put(format.dictionary(), bytes);
                loaded.reserve(before == null ? 0 : bytes - before);
            }
        }
    }

    private List<Format> newFormats(Map<Integer, SqlType> columns) {
        List<Format> formats = Lists.map(columns.entrySet(), column -> new Format(column.getKey(), column.getValue()));
        Lists.filter(formats, format -> format.type().kind().isString())
                .forEach(format -> varieties.put(format, new StringVariety(snapshot.size())));
        return formats;
    }

    /**
     * The segments with all their strings in the dictionary, if the column as a whole repeats them. Queries then group and join
     * by codes, and compute a function once for each string.
     */
    private List<Segment> coded(Format format, List<Segment> segments, List<Piece> pieces) {
        StringVariety variety = varieties.remove(format);
        if (variety == null
                || segments.stream().allMatch(CodeSegment.class::isInstance)
                || !variety.suitsDictionary(loaded.available() / DICTIONARY_SHARE)) {
            return segments;
        }
        format.dictionary().expect(variety.distinctValues());
        Segment[] coded = segments.toArray(new Segment[0]);
        workers.forEach(coded.length, index -> {
            if (!(coded[index] instanceof CodeSegment)) {
                try (Reservation scratch = new Reservation(budget)) {
                    int rows = pieces.get(index).extent().rows();
                    coded[index] = encode(format, coded[index].slice(0, rows, new VectorBuffer(scratch)), rows);
                }
            }
        });
        return List.of(coded);
    }

    private Map<Integer, StoredColumn> columns(List<Format> formats, List<Piece> pieces) {
        long rows = TableVersion.rows(Lists.map(pieces, Piece::extent));
        Map<Integer, StoredColumn> columns = new ConcurrentHashMap<>();
        for (int index = 0; index < formats.size(); index++) {
            int column = index;
            List<Segment> segments = coded(
                    formats.get(column),
                    Lists.map(pieces, piece -> piece.segments().get(column)),
                    pieces);
            columns.put(formats.get(column).position(), new StoredColumn(formats.get(column), segments, rows));
        }
        return columns;
    }
}
