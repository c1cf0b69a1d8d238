package dev.millrace.executor.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.aggregate.RunningTotals;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Refresh;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.type.SqlType;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a kept aggregation. They are sorted, so the few groups that a write touches are found by binary search. */
public final class KeptGroups {
    /** A boxed value and the reference to it. */
    private static final int VALUE_BYTES = 112;

    private final Refresh.Incremental refresh;
    private final RowSet rows;
    private final ExecutionContext context;
    private final List<SortColumn> order;

    /**
     * What becomes of the touched groups.
     *
     * @param outdated the positions of their kept rows
     * @param groups the keys and measures of those that still have rows
     */
    public record Update(BitSet outdated, RowSet groups) {}

    public KeptGroups(Refresh.Incremental refresh, RowSet rows, ExecutionContext context) {
        this.refresh = refresh;
        this.rows = rows;
        this.context = context;
        this.order = SortColumn.of(refresh.order(), refresh.rows().outputs(), context.host());
    }

    /**
     * Nothing if the measures of some group cannot be told without all its rows.
     *
     * @param effects as {@link Refresh.Input#effect} gives them, any number for a group
     */
    public Optional<Update> updateFor(RowSet effects) {
        int keyCount = refresh.keys().size();
        int measureCount = refresh.measures().size();
        Lookup lookup = new Lookup(effects);
        RowSet keptTotals = rows.project(refresh.measures().stream()
                .mapToInt(measure -> refresh.positionOf(measure.call().output()))
                .toArray());
        RowSet changedTotals = effects.project(
                IntStream.range(keyCount + 1, keyCount + 1 + measureCount).toArray());
        RunningTotals totals = new RunningTotals(refresh.measures(), context.host());
        context.memory().reserve((long) VALUE_BYTES * (measureCount + 1) * effects.size());
        @Nullable Object[][] results = new Object[measureCount][effects.size()];
        int[] remaining = new int[effects.size()];
        int remainingCount = 0;
        context.memory().reserve(rows.size() / Byte.SIZE);
        BitSet outdated = new BitSet(rows.size());
        int[] sorted = sort(effects, lookup.ofEffects);
        int next = 0;
        while (next < sorted.length) {
            context.token().checkAt(next);
            int first = sorted[next];
            totals.reset();
            int kept = lookup.find(first);
            if (kept >= 0) {
                outdated.set(kept);
                totals.add(keptTotals, kept, true);
            }
            for (; next < sorted.length && lookup.haveSameKeys(first, sorted[next]); next++) {
                totals.add(
                        changedTotals, sorted[next], (Long) requireNonNull(effects.value(sorted[next], keyCount)) > 0);
            }
            if (!totals.areKnown()) {
                return Optional.empty();
            }
            // Without keys there is one row even for no rows.
            if (totals.hasRows() || keyCount == 0) {
                for (int measure = 0; measure < measureCount; measure++) {
                    results[measure][remainingCount] = totals.result(measure);
                }
                remaining[remainingCount++] = first;
            }
        }
        RowSet keys = effects.project(IntStream.range(0, keyCount).toArray())
                .reordered(remaining, remainingCount, context.memory());
        return Optional.of(new Update(outdated, withMeasures(keys, results)));
    }

    /**
     * A copy without the outdated rows, and with the fresh ones at their places in the order.
     *
     * @param fresh with all kept columns
     * @param memory receives the copy
     */
    public RowSet replacing(BitSet outdated, RowSet fresh, Reservation memory) {
        Copy copy = new Copy(outdated, rows.size() - outdated.cardinality() + fresh.size(), memory);
        for (int row : sort(fresh, order)) {
            copy.keepBefore(search(order, IntUnaryOperator.identity(), fresh, row));
            copy.append(fresh, row, 1);
        }
        copy.keepBefore(rows.size());
        return copy.result.build();
    }

    private RowSet withMeasures(RowSet keys, @Nullable Object[][] results) {
        RowSet groups = keys;
        for (int measure = 0; measure < results.length; measure++) {
            SqlType type = refresh.measures().get(measure).call().output().type();
            groups = groups.with(new VectorBuffer(context.memory()).encode(type, results[measure], keys.size()));
        }
        return groups;
    }

    private int[] sort(RowSet unsorted, List<SortColumn> keys) {
        return keys.isEmpty()
                ? IntStream.range(0, unsorted.size()).toArray()
                : new RowSorter(unsorted, keys).sort(unsorted.size(), context.memory(), context.workers());
    }

    /** The first position whose kept row is not before the target, which has the same columns. */
    private int search(List<SortColumn> keys, IntUnaryOperator rowAt, RowSet targets, int target) {
        int low = 0;
        int high = rows.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(keys, rows, rowAt.applyAsInt(middle), targets, target) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static int compare(List<SortColumn> keys, RowSet left, int leftRow, RowSet right, int rightRow) {
        for (SortColumn key : keys) {
            int sign = key.compare(left.column(key.column()), leftRow, right.column(key.column()), rightRow);
            if (sign != 0) {
                return sign;
            }
        }
        return 0;
    }

    /** Finds the kept row with the keys of an effect. */
    private final class Lookup {
        private final List<SortColumn> ofEffects;
        private final List<SortColumn> ofKept;
        private final RowSet effects;

        /** The effects' keys, each at the position that it has in a kept row. */
        private final RowSet targets;

        private final IntUnaryOperator rowAt;

        Lookup(RowSet effects) {
            List<Symbol> columns = refresh.rows().outputs();
            List<Symbol> keys = Lists.map(refresh.keys(), key -> columns.get(refresh.positionOf(key)));
            List<SortKey> byKeys = Lists.filter(refresh.order(), key -> keys.contains(key.symbol()));
            this.effects = effects;
            this.ofEffects = SortColumn.of(byKeys, keys, context.host());
            this.ofKept = SortColumn.of(byKeys, columns, context.host());
            this.targets = effects.project(columns.stream()
                    .mapToInt(column -> Math.max(0, keys.indexOf(column)))
                    .toArray());
            if (refresh.order().subList(0, byKeys.size()).equals(byKeys)) {
                this.rowAt = IntUnaryOperator.identity();
            } else {
                int[] sorted = sort(rows, ofKept);
                this.rowAt = position -> sorted[position];
            }
        }

        /** -1 for a new group. */
        int find(int effect) {
            int position = search(ofKept, rowAt, targets, effect);
            int row = position < rows.size() ? rowAt.applyAsInt(position) : -1;
            return row >= 0 && compare(ofKept, rows, row, targets, effect) == 0 ? row : -1;
        }

        boolean haveSameKeys(int effect, int other) {
            return compare(ofEffects, effects, effect, effects, other) == 0;
        }
    }

    /** The next kept rows, as they are put together from left to right. */
    private final class Copy {
        private final BitSet outdated;
        private final int size;
        private final RowSetBuilder result;
        private final VectorBuffer[] buffers = BatchSelector.newBuffers(rows.width(), context.memory());
        private int position;
        private int nextOutdated;

        Copy(BitSet outdated, int size, Reservation memory) {
            this.outdated = outdated;
            this.size = size;
            this.nextOutdated = outdated.nextSetBit(0);
            this.result = new RowSetBuilder(rows.width(), memory);
        }

        void keepBefore(int end) {
            while (position < end) {
                int stop = nextOutdated < 0 ? end : Math.min(end, nextOutdated);
                if (stop == position) {
                    nextOutdated = outdated.nextSetBit(++position);
                } else {
                    int count = Math.min(stop - position, context.batchSize());
                    append(rows, position, count);
                    position += count;
                }
            }
        }

        void append(RowSet source, int from, int count) {
            context.token().check();
            result.append(source.batch(from, count, buffers), count, size);
        }
    }
}
