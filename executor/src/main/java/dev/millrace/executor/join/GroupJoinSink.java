package dev.millrace.executor.join;

import dev.millrace.executor.aggregate.Aggregates;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.Operator;
import dev.millrace.executor.operator.Sink;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the output of a join in which each build row is one group. An array leads from the build row to its group,
 * and the keys are read only from a group's first row. Groups come out in order of first appearance, as from a hash table.
 */
public final class GroupJoinSink implements Sink<GroupJoinSink.Run> {
    private final int[] keyColumns;
    private final int buildRowColumn;
    private final Function<Reservation, Aggregates> newAggregates;
    private final ExecutionContext context;
    private @Nullable Run merged;

    /** The groups of one run. */
    public final class Run implements Operator {
        private final Reservation memory = context.memory().part();
        private final Aggregates aggregates = newAggregates.apply(memory);

        /** For each group, its keys and then its build row. */
        private final RowSetBuilder firstRows = new RowSetBuilder(keyColumns.length + 1, memory);

        private final BatchSelector selector = new BatchSelector(memory);
        private final VectorBuffer groupBuffer = new VectorBuffer(memory);
        private final VectorBuffer firstBuffer = new VectorBuffer(memory);

        /** For each build row, the number of its group plus one; 0 if it has not come yet. */
        private int[] groupOfRow = {};

        @Override
        public boolean push(Batch batch) {
            int[] groups = assign(batch.project(keyColumns).beside(batch.project(new int[] {buildRowColumn})));
            aggregates.add(batch, groups, firstRows.size());
            return true;
        }

        /** @param batch with the columns of {@link #firstRows} */
        private int[] assign(Batch batch) {
            LongVector buildRows = (LongVector) batch.vector(keyColumns.length);
            if (groupOfRow.length <= buildRows.max()) {
                groupOfRow = memory.resize(groupOfRow, (int) buildRows.max() + 1);
            }
            long[] numbers = buildRows.values();
            int[] known = groupOfRow;
            int[] groups = groupBuffer.codes(batch.size());
            int[] firsts = firstBuffer.codes(batch.size());
            int added = 0;
            for (int row = 0; row < batch.size(); row++) {
                int buildRow = (int) numbers[row];
                if (known[buildRow] == 0) {
                    firsts[added++] = row;
                    known[buildRow] = firstRows.size() + added;
                }
                groups[row] = known[buildRow] - 1;
            }
            if (added > 0) {
                firstRows.append(selector.filter(batch, firsts, added));
            }
            return groups;
        }

        private void absorb(Run later) {
            int[] groups = later.memory.ints(later.firstRows.size());
            later.firstRows
                    .build()
                    .forEachBatch(
                            context.batchSize(),
                            context.token(),
                            later.memory,
                            (batch, from) -> System.arraycopy(assign(batch), 0, groups, from, batch.size()));
            aggregates.absorb(later.aggregates, groups, groups.length, firstRows.size());
            later.memory.close();
        }
    }

    /** @param layout the input's columns, which include {@link Matcher#BUILD_ROW} */
    public GroupJoinSink(List<Symbol> keys, List<AggregateCall> calls, List<Symbol> layout, ExecutionContext context) {
        this.keyColumns = ExecutionContext.positions(keys, layout);
        this.buildRowColumn = layout.indexOf(Matcher.BUILD_ROW);
        this.newAggregates =
                Aggregates.factory(calls, layout, context.host(), context.memory(), context.loops(), context.token());
        this.context = context;
    }

    @Override
    public Run openRun() {
        return new Run();
    }

    @Override
    public void accept(Run run) {
        if (run.firstRows.size() == 0) {
            run.memory.close();
        } else if (merged == null) {
            merged = run;
        } else {
            merged.absorb(run);
        }
    }

    /** The keys, followed by the results. */
    public RowSet finish() {
        Run all = merged == null ? new Run() : merged;
        RowSet firstRows = all.firstRows.build();
        List<Vector> columns = new ArrayList<>();
        for (int key = 0; key < keyColumns.length; key++) {
            columns.add(firstRows.column(key));
        }
        columns.addAll(all.aggregates.finish(firstRows.size(), context.workers()));
        return new RowSet(columns.toArray(new Vector[0]), firstRows.size());
    }
}
