package dev.millrace.executor.operator;

import dev.millrace.executor.aggregate.Aggregates;
import dev.millrace.executor.hash.RowGroups;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * Aggregates rows that are all in memory. Their groups are numbered first. Each thread then takes a range of those
 * numbers, so nothing has to be merged, and the rows are read in their own order.
 */
final class CollectedAggregation {
    private final AggregateSink.Task task;
    private final RowSet rows;
    private final RowGroups groups;
    private final ExecutionContext context;

    private CollectedAggregation(AggregateSink.Task task, RowSet rows, Reservation scratch, ExecutionContext context) {
        this.task = task;
        this.rows = rows;
        this.context = context;
        this.groups = new RowGroups(
                rows.project(task.keyColumns()),
                Lists.map(task.keys(), Symbol::type),
                context.host(),
                scratch,
                context.chunks());
    }

    /** As {@link AggregateSink#finish}. The result does not refer to the rows' arrays. */
    static Source run(AggregateSink.Task task, RowSet rows, int[] columns, ExecutionContext context) {
        try (Reservation scratch = context.memory().part()) {
            return new CollectedAggregation(task, rows, scratch, context).run(columns);
        }
    }

    private Source run(int[] columns) {
        // Aggregates that keep their rows divide the work themselves, and some must finish on this thread.
        Workers team = task.keepsRows()
                ? context.workers().atMost(1)
                : context.chunks().workersFor(groups.count());
        Workers forRange = team.threads() == 1 ? context.workers() : team.atMost(1);
        Source[] results = new Source[team.threads()];
        team.forEach(results.length, range -> {
            int first = (int) ((long) groups.count() * range / results.length);
            int end = (int) ((long) groups.count() * (range + 1) / results.length);
            RowSet result = keys(first, end);
            for (Vector column : aggregate(first, end, forRange)) {
                result = result.with(column);
            }
            results[range] = new RowSetSource(result.project(columns), context.batchSize());
        });
        return ConcatenatedSource.of(List.of(results));
    }

    private RowSet keys(int first, int end) {
        RowSetBuilder keys = new RowSetBuilder(task.keys().size(), context.memory());
        new RowSetSource(rows.project(task.keyColumns()), groups.firstRows(), first, end, context.batchSize())
                .readAll(
                        batch -> {
                            context.token().check();
                            keys.append(batch, batch.size(), end - first);
                            return true;
                        },
                        context.memory());
        return keys.build();
    }

    private List<Vector> aggregate(int first, int end, Workers workers) {
        Aggregates aggregates = task.newAggregates().apply(context.memory());
        if (!task.calls().isEmpty() && first < end) {
            aggregates.ensureCapacity(end - first);
            try (Reservation scratch = context.memory().part()) {
                addRows(aggregates, first, end - first, scratch);
            }
        }
        return aggregates.finish(end - first, workers);
    }

    private void addRows(Aggregates aggregates, int first, int count, Reservation scratch) {
        VectorBuffer[] buffers = BatchSelector.newBuffers(rows.width(), scratch);
        int[] groupOf = groups.groupOf();
        int[] listed = scratch.ints(context.batchSize());
        int[] numbers = scratch.ints(context.batchSize());
        int seen = 0;
        for (int row = groups.firstRows()[first]; row < rows.size(); ) {
            context.token().check();
            int start = row;
            int found = 0;
            for (; row < rows.size() && found < listed.length; row++) {
                int number = groupOf[row] - first;
                listed[found] = row;
                numbers[found] = number;
                found += (~number & (number - count)) >>> (Integer.SIZE - 1);
            }
            while (seen < count && groups.firstRows()[first + seen] < row) {
                seen++;
            }
            if (found > 0) {
                aggregates.add(
                        found == row - start ? rows.batch(start, found, buffers) : rows.batch(listed, found, buffers),
                        numbers,
                        seen);
            }
        }
    }
}
