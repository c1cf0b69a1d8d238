package dev.millrace.executor.operator;

import dev.millrace.executor.aggregate.Aggregates;
import dev.millrace.executor.hash.GroupTable;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.LimitNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Groups rows and aggregates them. Each run has a table of its own, and later runs are merged into the first. Where the
 * keys ascend, as a child table's parent key does, runs share at most the group at their border, and stay apart.
 */
public final class AggregateSink implements Sink<AggregateSink.Run> {
    private final List<Symbol> keys;
    private final Supplier<Aggregates> newAggregates;
    private final List<Symbol> layout;
    private final long groupLimit;
    private final ExecutionContext context;
    /** Each has ascending keys that start no lower than the one before ends, unless it is the only one. */
    private final List<Run> pieces = new ArrayList<>();

    /** The groups of one run. */
    public final class Run implements Operator {
        private final GroupTable table =
                new GroupTable(Lists.map(keys, Symbol::type), context.host(), context.memory(), context.loops());
        private final Aggregates aggregates = newAggregates.get();
        private final int[] keyColumns = ExecutionContext.positions(keys, layout);
        private final VectorBuffer groupBuffer = new VectorBuffer();
        private int firstOwnGroup;

        @Override
        public boolean push(Batch batch) {
            int[] groups = keys.isEmpty() ? null : groupBuffer.codes(batch.size());
            if (groups != null) {
                table.assign(batch.project(keyColumns), groups);
            }
            aggregates.add(batch, groups, groupCount());
            return groupCount() < groupLimit;
        }

        private int groupCount() {
            return keys.isEmpty() ? 1 : table.size();
        }

        private boolean mayStayApartFrom(Run earlier) {
            GroupTable.KeySpan own = table.ascendingKeys().orElse(null);
            GroupTable.KeySpan before = earlier.table.ascendingKeys().orElse(null);
            return own != null
                    && before != null
                    && (own.first() > before.last() || (own.first() == before.last() && !aggregates.keepsRows()));
        }

        /** Gives the group at the border to the run before, if both have it. */
        private void settleBorder(Run earlier) {
            if (table.ascendingKeys().orElseThrow().first()
                    == earlier.table.ascendingKeys().orElseThrow().last()) {
                earlier.aggregates.absorb(aggregates, new int[] {earlier.groupCount() - 1}, 1, earlier.groupCount());
                firstOwnGroup = 1;
            }
        }

        private Source result(int[] columns) {
            table.releaseIndex();
            RowSet groups = table.keys();
            List<Vector> all = new ArrayList<>();
            for (int key = 0; key < keys.size(); key++) {
                all.add(groups.column(key));
            }
            all.addAll(aggregates.finish(groupCount()));
            RowSet rows = new RowSet(all.toArray(new Vector[0]), groupCount()).project(columns);
            return new RowSetSource(
                    rows, null, firstOwnGroup, (int) Math.min(groupLimit, groupCount()), context.batchSize());
        }

        private void absorb(Run later) {
            int[] groups = context.memory().ints(later.groupCount());
            later.table.keys().forEachBatch(context.batchSize(), context.token(), (batch, from) -> {
                int[] assigned = groupBuffer.codes(batch.size());
                table.assign(batch, assigned);
                System.arraycopy(assigned, 0, groups, from, batch.size());
            });
            aggregates.absorb(later.aggregates, groups, groups.length, groupCount());
            later.table.release();
            context.memory().release((long) Integer.BYTES * groups.length);
        }
    }

    /** @param groupLimit for a DistinctLimit, the number of groups at which it may stop */
    public AggregateSink(
            List<Symbol> keys,
            List<AggregateCall> calls,
            List<Symbol> layout,
            long groupLimit,
            ExecutionContext context) {
        this.keys = keys;
        this.newAggregates =
                Aggregates.factory(calls, layout, context.host(), context.memory(), context.loops(), context.token());
        this.layout = layout;
        this.groupLimit = groupLimit;
        this.context = context;
    }

    @Override
    public Run openRun() {
        return new Run();
    }

    @Override
    public void accept(Run run) {
        if (run.groupCount() == 0) {
            return;
        }
        if (pieces.isEmpty()) {
            pieces.add(run);
            return;
        }
        Run last = pieces.get(pieces.size() - 1);
        if (stopsEarly() || !run.mayStayApartFrom(last)) {
            List<Run> later = pieces.subList(1, pieces.size());
            later.forEach(pieces.get(0)::absorb);
            later.clear();
            pieces.get(0).absorb(run);
        } else if (run.groupCount() < context.batchSize()) {
            last.absorb(run);
        } else {
            pieces.add(run);
        }
    }

    @Override
    public boolean stopsEarly() {
        return groupLimit != LimitNode.ALL;
    }

    @Override
    public boolean isSatisfied() {
        return !pieces.isEmpty() && pieces.get(0).groupCount() >= groupLimit;
    }

    /**
     * The groups in order of first appearance.
     *
     * @param columns positions among the keys followed by the results
     */
    public Source finish(int[] columns) {
        List<Run> runs = pieces.isEmpty() ? List.of(new Run()) : List.copyOf(pieces);
        pieces.clear();
        // Backwards, so that a group which spans several runs ends up in the first.
        for (int piece = runs.size() - 1; piece > 0; piece--) {
            runs.get(piece).settleBorder(runs.get(piece - 1));
        }
        Source[] results = new Source[runs.size()];
        context.workers()
                .forEach(
                        results.length,
                        piece -> results[piece] = runs.get(piece).result(columns));
        return ConcatenatedSource.of(List.of(results));
    }
}
