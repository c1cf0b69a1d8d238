package dev.millrace.executor.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.store.PartialLoad.Column;
import dev.millrace.executor.store.StoredColumn.Format;
import dev.millrace.executor.store.TableLoader.Piece;
import dev.millrace.executor.store.TableVersion.Extent;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Loads whole columns. Each segment goes into a {@link PartialLoad} as it is finished, and what is there is not read again. */
final class ColumnLoad {
    /** A large dictionary may take this share of the free memory. */
    private static final int DICTIONARY_SHARE = 4;

    private final TableSnapshot snapshot;
    private final TableLoader loader;
    private final PartialLoad partial;
    private final MemoryBudget budget;
    private final Workers workers;
    private final BooleanSupplier yields;

    /** @param yields is asked between two pieces, and cancels the workers' token if it holds */
    ColumnLoad(
            TableSnapshot snapshot,
            TableLoader loader,
            PartialLoad partial,
            MemoryBudget budget,
            Workers workers,
            BooleanSupplier yields) {
        this.snapshot = snapshot;
        this.loader = loader;
        this.partial = partial;
        this.budget = budget;
        this.workers = workers;
        this.yields = yields;
    }

    /** Makes a version from nothing. */
    TableVersion newVersion(Map<Integer, SqlType> wanted) {
        partial.resume(snapshot);
        List<KeyRange> ranges = partial.ranges();
        for (KeyRange gap : KeyRange.ALL.without(KeyRange.normalize(ranges))) {
            ranges.addAll(loader.cut(gap));
        }
        ranges.sort(Comparator.comparingLong(KeyRange::from));
        List<Column> columns = Lists.append(begin(wanted), partial.column(Format.ROW_KEY, SqlType.BIGINT, 0));
        try {
            read(ranges, columns);
            List<Extent> extents = Lists.map(ranges, range -> requireNonNull(partial.extent(range)));
            return new TableVersion(snapshot.fingerprint(), extents, finish(columns, extents));
        } finally {
            partial.suspend(snapshot.fingerprint());
        }
    }

    /** Adds columns to a version that matches the snapshot, in segments that line up with its own. */
    void addColumns(TableVersion version, Map<Integer, SqlType> wanted) {
        if (!partial.isEmpty()) {
            partial.resume(snapshot);
            partial.alignWith(version.extents());
        }
        partial.suspend(version.fingerprint());
        List<Column> columns = begin(wanted);
        read(Lists.map(version.extents(), Extent::keys), columns);
        for (Extent extent : version.extents()) {
            if (requireNonNull(partial.extent(extent.keys())).rows() != extent.rows()) {
                throw new IllegalStateException("the column store disagrees with a snapshot that it matched");
            }
        }
        version.columns().putAll(finish(columns, version.extents()));
    }

    private List<Column> begin(Map<Integer, SqlType> wanted) {
        return Lists.map(
                wanted.entrySet(), column -> partial.column(column.getKey(), column.getValue(), snapshot.size()));
    }

    private void read(List<KeyRange> ranges, List<Column> columns) {
        workers.forEach(ranges.size(), index -> {
            KeyRange range = ranges.get(index);
            List<Column> unread = Lists.filter(
                    columns, column -> partial.segment(range, column.format().position()) == null);
            if (!unread.isEmpty()) {
                readPiece(range, unread);
                yieldIfAsked();
            }
        });
    }

    private void readPiece(KeyRange range, List<Column> columns) {
        Piece piece = loader.readPiece(range, Lists.map(columns, Column::format), (index, values, rows) -> {
            StringVariety variety = columns.get(index).variety();
            if (variety != null) {
                variety.add(values, rows);
            }
        });
        for (int index = 0; index < columns.size(); index++) {
            partial.put(
                    piece.extent(),
                    columns.get(index).format().position(),
                    piece.segments().get(index));
        }
    }

    private Map<Integer, StoredColumn> finish(List<Column> columns, List<Extent> extents) {
        long rows = TableVersion.rows(extents);
        Map<Integer, StoredColumn> finished = new ConcurrentHashMap<>();
        for (Column column : columns) {
            codeIfRepeated(column, extents);
            finished.put(
                    column.format().position(), new StoredColumn(column.format(), segments(column, extents), rows));
        }
        partial.remove(finished.keySet());
        return finished;
    }

    /**
     * Puts all strings into the dictionary, if the column as a whole repeats them. Queries then group and join by codes, and
     * compute a function once for each string.
     */
    private void codeIfRepeated(Column column, List<Extent> extents) {
        StringVariety variety = column.variety();
        Format format = column.format();
        List<Segment> segments = segments(column, extents);
        if (variety == null
                || Lists.filter(segments, CodeSegment.class::isInstance).size() == segments.size()
                || !variety.suitsDictionary(loader.availableBytes() / DICTIONARY_SHARE)) {
            return;
        }
        format.dictionary().expect(variety.distinctValues());
        workers.forEach(segments.size(), index -> {
            if (!(segments.get(index) instanceof CodeSegment)) {
                Extent extent = extents.get(index);
                Segment coded;
                try (Reservation scratch = new Reservation(budget)) {
                    coded = loader.encode(
                            format,
                            segments.get(index).slice(0, extent.rows(), new VectorBuffer(scratch)),
                            extent.rows());
                }
                partial.put(extent, format.position(), coded);
                // A segment that the dictionary has no room for would be tried again, and again give way.
                if (coded instanceof CodeSegment) {
                    yieldIfAsked();
                }
            }
        });
    }

    private List<Segment> segments(Column column, List<Extent> extents) {
        List<Segment> segments = new ArrayList<>(extents.size());
        for (Extent extent : extents) {
            segments.add(requireNonNull(
                    partial.segment(extent.keys(), column.format().position())));
        }
        return segments;
    }

    private void yieldIfAsked() {
        if (yields.getAsBoolean()) {
            workers.token().cancel();
        }
    }
}
