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
import org.jspecify.annotations.Nullable;

/** Groups rows and aggregates them. Each run has a table of its own, and later runs are merged into the first. */
public final class AggregateSink implements Sink<AggregateSink.Run> {
    private final List<Symbol> keys;
    private final Supplier<Aggregates> newAggregates;
    private final List<Symbol> layout;
    private final long groupLimit;
    private final ExecutionContext context;
    private @Nullable Run merged;

    /** The groups of one run. */
    public final class Run implements Operator {
        private final GroupTable table =
                new GroupTable(Lists.map(keys, Symbol::type), context.host(), context.memory(), context.loops());
        private final Aggregates aggregates = newAggregates.get();
        private final int[] keyColumns = ExecutionContext.positions(keys, layout);
        private final VectorBuffer groupBuffer = new VectorBuffer();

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
        if (merged == null || merged.groupCount() == 0) {
            merged = run;
        } else {
            merged.absorb(run);
        }
    }

    @Override
    public boolean stopsEarly() {
        return groupLimit != LimitNode.ALL;
    }

    @Override
    public boolean isSatisfied() {
        return merged != null && merged.groupCount() >= groupLimit;
    }

    /** The keys and then the results, with the groups in order of first appearance. */
    public RowSet finish() {
        Run all = merged == null ? new Run() : merged;
        merged = null;
        all.table.releaseIndex();
        RowSet groupKeys = all.table.keys();
        List<Vector> columns = new ArrayList<>();
        for (int key = 0; key < keys.size(); key++) {
            columns.add(groupKeys.column(key));
        }
        columns.addAll(all.aggregates.finish(all.groupCount()));
        return new RowSet(columns.toArray(new Vector[0]), (int) Math.min(groupLimit, all.groupCount()));
    }
}
