package dev.millrace.executor.operator;

import dev.millrace.executor.kernel.LongRanges;
import dev.millrace.executor.store.LongSegment;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.ColumnData;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.Selection;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Domain;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Streams a stored table, a segment to a morsel, leaving out the segments whose bounds rule out every row. */
public final class ScanSource implements Source {
    private final TableData table;
    private final int[] columns;
    private final int[] segments;
    private final int batchSize;

    /** A test of one column's bounds; false if no row of the segment can be wanted. */
    public record SegmentTest(int column, Predicate<LongSegment> mayMatch) {
        public static SegmentTest of(int column, Domain domain) {
            Map<LongCodec, LongRanges> ranges = new HashMap<>();
            return new SegmentTest(
                    column,
                    segment -> (domain.nullAllowed() && segment.mayHaveNulls())
                            || ranges.computeIfAbsent(segment.codec(), codec -> LongRanges.of(domain, codec))
                                    .overlaps(segment.min(), segment.max()));
        }
    }

    /** @param columns positions in the table */
    public ScanSource(TableData table, int[] columns, List<SegmentTest> tests, int batchSize) {
        this.table = table;
        this.columns = columns;
        this.batchSize = batchSize;
        this.segments = IntStream.range(0, table.segmentCount())
                .filter(segment -> table.rows(segment) > 0 && passes(table, segment, tests))
                .toArray();
    }

    @Override
    public int morsels() {
        return segments.length;
    }

    @Override
    public IntPredicate reader(Operator output) {
        VectorBuffer[] buffers = BatchSelector.newBuffers(columns.length);
        return morsel -> {
            int segment = segments[morsel];
            ColumnData[] data = new ColumnData[columns.length];
            Arrays.setAll(data, column -> table.segment(columns[column], segment));
            for (int from = 0; from < table.rows(segment); from += batchSize) {
                int count = Math.min(batchSize, table.rows(segment) - from);
                if (!output.push(Batch.over(data, Selection.range(from, count), count, buffers))) {
                    return false;
                }
            }
            return true;
        };
    }

    private static boolean passes(TableData table, int segment, List<SegmentTest> tests) {
        for (SegmentTest test : tests) {
            if (table.segment(test.column(), segment) instanceof LongSegment bounded
                    && !test.mayMatch().test(bounded)) {
                return false;
            }
        }
        return true;
    }
}
