package dev.millrace.executor.operator;

import dev.millrace.executor.aggregate.Aggregates;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.LimitNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Groups rows and aggregates them. Each run has a table of its own, and later ones are merged into the first. Where the
 * keys ascend, as a child table's parent key does, the groups stay in pieces instead: those never grow, fit in the cache,
 * and need no merging.
 */
public final class AggregateSink implements Sink<AggregateSink.Run> {
    private final Task task;
    private final int[] keyColumns;
    private final long groupLimit;
    private final ExecutionContext context;
    private final int groupsPerPiece;

    /** Each may stay apart from the one before. */
    private final List<Groups> pieces = new ArrayList<>();

    /**
     * What is to be computed.
     *
     * @param layout the columns of the input
     */
    public record Task(
            List<Symbol> keys,
            List<AggregateCall> calls,
            List<Symbol> layout,
            Function<Reservation, Aggregates> newAggregates) {
        /** Call this on the statement's thread. */
        public static Task of(
                List<Symbol> keys, List<AggregateCall> calls, List<Symbol> layout, ExecutionContext context) {
            return new Task(
                    keys,
                    calls,
                    layout,
                    Aggregates.factory(
                            calls, layout, context.host(), context.memory(), context.loops(), context.token()));
        }

        int[] keyColumns() {
            return ExecutionContext.positions(keys, layout);
        }

        boolean keepsRows() {
            return calls.stream().anyMatch(AggregateCall::keepsRows);
        }

        /** Whether all columns but the keys have a primitive form. */
        boolean readsOnlyNumbers() {
            return layout.stream().allMatch(column -> keys.contains(column) || LongCodec.of(column.type()) != null);
        }
    }

    /** The groups of one run. */
    public final class Run implements Operator {
        private Groups current = newGroups();
        private final List<Groups> filled = new ArrayList<>(List.of(current));

        @Override
        public boolean push(Batch batch) {
            if (current.count() > groupsPerPiece - batch.size() && !stopsEarly() && keysHaveAscended()) {
                current = newGroups();
                current.expectAscending(groupsPerPiece);
                filled.add(current);
            }
            current.add(batch, keyColumns);
            return current.count() < groupLimit;
        }

        int count() {
            return current.count();
        }

        boolean needsNoHashing() {
            return current.hasDenseKeys() || current.hasAscendingKeys();
        }

        void release() {
            filled.forEach(Groups::release);
        }

        private boolean keysHaveAscended() {
            return filled.size() == 1
                    ? current.hasAscendingKeys()
                    : current.mayStayApartFrom(filled.get(filled.size() - 2));
        }
    }

    /** @param groupLimit for a DistinctLimit, the number of groups at which it may stop */
    public AggregateSink(Task task, long groupLimit, ExecutionContext context) {
        this.task = task;
        this.keyColumns = task.keyColumns();
        this.groupLimit = groupLimit;
        this.context = context;
        this.groupsPerPiece = 2 * context.chunks().rowsPerChunk();
    }

    @Override
    public Run openRun() {
        return new Run();
    }

    @Override
    public void accept(Run run) {
        while (!run.filled.isEmpty()) {
            // Taken off the list, so that the collector can have what has been absorbed.
            Groups groups = run.filled.remove(0);
            if (groups.count() > 0) {
                append(groups);
            } else {
                groups.release();
            }
        }
    }

    @Override
    public boolean stopsEarly() {
        return groupLimit != LimitNode.ALL;
    }

    @Override
    public boolean isSatisfied() {
        return !pieces.isEmpty() && pieces.get(0).count() >= groupLimit;
    }

    /**
     * The groups in order of first appearance.
     *
     * @param columns positions among the keys followed by the results
     */
    public Source finish(int[] columns) {
        List<Groups> all = pieces.isEmpty() ? List.of(newGroups()) : List.copyOf(pieces);
        pieces.clear();
        // Backwards, so that a group which spans several pieces ends up in the first.
        for (int piece = all.size() - 1; piece > 0; piece--) {
            all.get(piece).settleBorder(all.get(piece - 1));
        }
        Workers forPiece =
                all.size() == 1 ? context.workers() : context.workers().atMost(1);
        Source[] results = new Source[all.size()];
        context.workers()
                .forEach(
                        results.length, piece -> results[piece] = all.get(piece).finish(columns, groupLimit, forPiece));
        return ConcatenatedSource.of(List.of(results));
    }

    private Groups newGroups() {
        return new Groups(task.keys(), task.newAggregates(), context);
    }

    private void append(Groups next) {
        if (pieces.isEmpty()) {
            pieces.add(next);
            return;
        }
        Groups last = pieces.get(pieces.size() - 1);
        if (stopsEarly() || !next.mayStayApartFrom(last)) {
            while (pieces.size() > 1) {
                pieces.get(0).absorb(pieces.remove(1));
            }
            pieces.get(0).absorb(next);
        } else if (next.count() < context.batchSize()) {
            last.absorb(next);
        } else {
            pieces.add(next);
        }
    }
}
