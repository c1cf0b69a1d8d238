package dev.millrace.executor.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.DictionaryRanks;
import dev.millrace.executor.sort.QuickSelect;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the first rows of a stable sort. Rows collect in a buffer that is cut back whenever it has doubled; after the
 * first cut, a row enters only if it beats the last one kept.
 */
public final class TopNSink implements Sink<TopNSink.Run> {
    private static final int MIN_BUFFERED_ROWS = 1024;

    private final int width;
    private final List<SortColumn> keys;
    private final long count;
    private final ExecutionContext context;
    private @Nullable Run merged;

    /** The candidates of one run. */
    public final class Run implements Operator {
        private final Reservation scratch = context.memory().part();
        private final BatchSelector selector = new BatchSelector(scratch);
        private final VectorBuffer candidates = new VectorBuffer(scratch);
        private final VectorBuffer rankBuffer = new VectorBuffer(scratch);
        private RowSetBuilder rows = new RowSetBuilder(width, context.memory());
        /** The keys of the last row kept at the latest cut, as vectors of one row. */
        private @Nullable List<Vector> threshold;

        @Override
        public boolean push(Batch batch) {
            if (isBeyondThreshold(batch)) {
                return true;
            }
            int[] better = candidates.codes(batch.size());
            int found = selectByFirstKey(batch, better);
            if (threshold != null) {
                found = retainPreceding(threshold, batch, better, found);
            }
            if (found > 0) {
                rows.append(selector.filter(batch, better, found), found);
            }
            if (rows.size() > MIN_BUFFERED_ROWS && rows.size() / 2 > count) {
                cut();
            }
            return true;
        }

        /** Whether the bounds of the first key rule the whole batch out, so that none of it need be read. */
        private boolean isBeyondThreshold(Batch batch) {
            BoundedValues first = threshold == null
                    ? null
                    : batch.column(keys.get(0).column()).bounded();
            return first != null
                    && requireNonNull(threshold).get(0) instanceof LongVector bound
                    && first.encoding() == bound.codec()
                    && !bound.isNull(0)
                    && (keys.get(0).descending() ? first.max() < bound.values()[0] : first.min() > bound.values()[0]);
        }

        /** The rows that the first key alone does not rule out. */
        private int selectByFirstKey(Batch batch, int[] better) {
            Vector first = batch.vector(keys.get(0).column());
            Vector limit = threshold == null ? null : threshold.get(0);
            int[] ranks = first instanceof DictionaryVector coded ? ranks(keys.get(0), coded, batch.size()) : null;
            if (ranks != null && first instanceof DictionaryVector coded) {
                first = ranked(coded, batch.size(), ranks, rankBuffer);
                limit = limit instanceof DictionaryVector last && last.dictionary() == coded.dictionary()
                        ? ranked(last, 1, ranks, new VectorBuffer())
                        : null;
            }
            if (!(first instanceof LongVector values)) {
                return LongLoops.selectAll(batch.size(), better);
            }
            LongVector bound =
                    limit instanceof LongVector last && values.codec() == last.codec() && !last.isNull(0) ? last : null;
            int found = bound != null
                    ? selectUpTo(bound.values()[0], values, batch.size(), better)
                    : LongLoops.selectAll(batch.size(), better);
            boolean mayIncludeNulls =
                    values.mayHaveNulls() && (bound == null || keys.get(0).nullsFirst());
            if (count == 0 || found / 4 < count || mayIncludeNulls) {
                return found;
            }
            // In input that is sorted the other way, every row beats the threshold, but few beat their own batch.
            long[] copy = candidates.longs(found);
            for (int index = 0; index < found; index++) {
                copy[index] = values.values()[better[index]];
            }
            int position = (int) (keys.get(0).descending() ? found - count : count - 1);
            return selectUpTo(QuickSelect.valueAt(copy, found, position), values, batch.size(), better);
        }

        private int @Nullable [] ranks(SortColumn key, DictionaryVector coded, int comparisons) {
            return DictionaryRanks.ifWorthIt(
                    coded.dictionary(), comparisons, key.order(), key.kind(), scratch, context.token());
        }

        private static Vector ranked(DictionaryVector coded, int size, int[] ranks, VectorBuffer buffer) {
            long[] values = buffer.longs(size);
            boolean[] nulls = buffer.nulls(size);
            boolean anyNull = false;
            for (int row = 0; row < size; row++) {
                values[row] = ranks[coded.codes()[row]];
                nulls[row] = coded.isNull(row);
                anyNull |= nulls[row];
            }
            return new LongVector(LongCodec.INTEGER, values, anyNull ? nulls : null, null, 0, ranks.length);
        }

        private int selectUpTo(long last, LongVector values, int size, int[] selected) {
            boolean descending = keys.get(0).descending();
            long low = descending ? last : Long.MIN_VALUE;
            long high = descending ? Long.MAX_VALUE : last;
            if (!values.mayHaveNulls() || !keys.get(0).nullsFirst()) {
                return LongLoops.dropNulls(
                        values.nulls(),
                        selected,
                        LongLoops.selectRange(values.values(), size, low, high, true, selected));
            }
            int kept = 0;
            for (int row = 0; row < size; row++) {
                selected[kept] = row;
                kept += values.isNull(row) || (values.values()[row] >= low && values.values()[row] <= high) ? 1 : 0;
            }
            return kept;
        }

        private int retainPreceding(List<Vector> last, Batch batch, int[] better, int found) {
            // Where many rows get this far, they tie in the first key.
            if (keys.size() > 1
                    && found > batch.size() / 2
                    && batch.vector(keys.get(1).column()) instanceof DictionaryVector second) {
                ranks(keys.get(1), second, found);
            }
            int kept = 0;
            for (int index = 0; index < found; index++) {
                better[kept] = better[index];
                kept += precedes(batch, better[index], last) ? 1 : 0;
            }
            return kept;
        }

        private boolean precedes(Batch batch, int row, List<Vector> last) {
            for (int index = 0; index < keys.size(); index++) {
                SortColumn key = keys.get(index);
                int sign = key.compare(batch.vector(key.column()), row, last.get(index), 0);
                if (sign != 0) {
                    return sign < 0;
                }
            }
            return false;
        }

        /** Sorts the buffer and keeps its first rows. */
        private void cut() {
            RowSet all = rows.build();
            int[] order = new RowSorter(all, keys).sort(all.size(), context.memory(), new Workers(1, context.token()));
            int kept = (int) Math.min(count, all.size());
            RowSetBuilder best = new RowSetBuilder(width, context.memory());
            new RowSetSource(all, order, 0, kept, context.batchSize())
                    .readAll(
                            batch -> {
                                best.append(batch, batch.size());
                                return true;
                            },
                            context.memory());
            if (kept > 0 && kept == count) {
                threshold = Lists.map(
                        keys,
                        key -> all.column(key.column()).gather(new int[] {order[kept - 1]}, 1, new VectorBuffer()));
            }
            rows.release();
            context.memory().release((long) Integer.BYTES * order.length);
            rows = best;
        }
    }

    public TopNSink(int width, List<SortColumn> keys, long count, ExecutionContext context) {
        this.width = width;
        this.keys = keys;
        this.count = count;
        this.context = context;
    }

    @Override
    public Run openRun() {
        return new Run();
    }

    @Override
    public void accept(Run run) {
        if (merged == null) {
            merged = run;
        } else {
            new RowSetSource(run.rows.build(), context.batchSize()).readAll(merged, context.memory());
            run.scratch.close();
            run.rows.release();
        }
    }

    /** The rows, sorted. */
    public RowSet finish() {
        Run all = merged == null ? new Run() : merged;
        all.cut();
        all.scratch.close();
        return all.rows.build();
    }
}
