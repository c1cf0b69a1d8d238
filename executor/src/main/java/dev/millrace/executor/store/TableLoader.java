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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads columns from a snapshot, and encodes them as segments. */
final class TableLoader {
    private static final int MIN_DISTINCT_STRINGS = 3;

    private final TableSnapshot snapshot;
    private final int segmentRows;
    private final MemoryBudget budget;
    private final Reservation loaded;
    private final Workers workers;
    private final Map<StringDictionary, Long> dictionaryBytes = new HashMap<>();

    /** One segment of each of several columns. */
    record Piece(Extent extent, List<Segment> segments) {}

    /** Is shown each column of a piece, by its place among the formats. */
    interface Observer {
        void read(int index, Vector values, int rows);
    }

    /** @param loaded receives the size of each new segment */
    TableLoader(TableSnapshot snapshot, int segmentRows, MemoryBudget budget, Reservation loaded, Workers workers) {
        this.snapshot = snapshot;
        this.segmentRows = segmentRows;
        this.budget = budget;
        this.loaded = loaded;
        this.workers = workers;
    }

    /** Reads a range in pieces of the usual size. The row keys, if wanted, are the last of the formats. */
    List<Piece> readAnew(KeyRange range, List<Format> formats) {
        List<KeyRange> ranges = cut(range);
        Piece[] pieces = new Piece[ranges.size()];
        workers.forEach(
                pieces.length,
                index -> pieces[index] = readPiece(ranges.get(index), formats, (column, values, rows) -> {}));
        return List.of(pieces);
    }

    /** The range in parts of about a segment's rows. */
    List<KeyRange> cut(KeyRange range) {
        List<KeyRange> ranges = new ArrayList<>();
        long from = range.from();
        long end = snapshot.positionOf(range.to());
        for (long position = snapshot.positionOf(from) + segmentRows; position < end; position += segmentRows) {
            long next = snapshot.keyAt(position);
            ranges.add(new KeyRange(from, next - 1));
            from = next;
        }
        ranges.add(new KeyRange(from, range.to()));
        return ranges;
    }

    long availableBytes() {
        return loaded.available();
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

    Piece readPiece(KeyRange range, List<Format> formats, Observer observer) {
        try (Reservation scratch = new Reservation(budget)) {
            RowCollector collector = newCollector(formats, scratch);
            collector.ensureCapacity((int) Math.min(segmentRows, snapshot.size()));
            snapshot.read(range, collector);
            RowSet rows = collector.build();
            List<Segment> segments = new ArrayList<>();
            for (Format format : formats) {
                workers.token().check();
                Vector values = rows.column(segments.size());
                observer.read(segments.size(), values, rows.size());
                segments.add(encode(format, values, rows.size()));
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
}
