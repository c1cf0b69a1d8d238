package dev.millrace.executor.spill;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.Operator;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Merges sorted spools, on one thread; equal rows come in the order of their spools. It holds a block of each. The
 * block that ends first marks how far all of them can safely go, and the rows up to there are sorted in memory.
 */
public final class Merge implements Source {
    private static final int MAX_RUNS = 64;
    /** A block is held once as it is and once in the sort, and other operators need room too. */
    private static final int FREE_BYTES_PER_BLOCK_BYTE = 8;

    private final List<Spool> runs;
    private final List<Symbol> columns;
    private final RowOrder order;
    private final ExecutionContext context;

    /** The rows of one run that have not been passed on. */
    private final class Cursor {
        final Spool run;
        final Reservation memory;
        RowSet rows = new RowSet(new Vector[0], 0);
        int block = -1;
        int next;

        Cursor(Spool run, Reservation memory) {
            this.run = run;
            this.memory = memory;
        }

        /** Moves on if the block is used up; false at the end of the run. */
        boolean refill() {
            if (next < rows.size()) {
                return true;
            }
            memory.release(block < 0 ? 0 : run.heapBytes(block));
            if (++block == run.blockCount()) {
                return false;
            }
            memory.reserve(run.heapBytes(block));
            rows = run.read(block, columns);
            next = 0;
            return true;
        }
    }

    private Merge(List<Spool> runs, List<Symbol> columns, List<SortKey> keys, ExecutionContext context) {
        this.runs = runs;
        this.columns = columns;
        this.order = new RowOrder(SortColumn.of(keys, columns, context.host()));
        this.context = context.onOneThread();
    }

    /**
     * The merged rows. If there are too many runs for the memory, neighbours are first merged into the file, and discarded.
     *
     * @param columns include the keys
     */
    public static Source of(
            List<Spool> runs, List<Symbol> columns, List<SortKey> keys, SpillFile file, ExecutionContext context) {
        List<Spool> left = Lists.filter(runs, run -> run.size() > 0);
        long largestBlock = left.stream()
                .flatMapToLong(run -> IntStream.range(0, run.blockCount()).mapToLong(run::heapBytes))
                .reduce(1, Math::max);
        int most = (int) Math.max(
                2, Math.min(MAX_RUNS, context.memory().available() / FREE_BYTES_PER_BLOCK_BYTE / largestBlock));
        while (left.size() > most) {
            List<Spool> longer = new ArrayList<>();
            for (int from = 0; from < left.size(); from += most) {
                SpoolWriter writer = new SpoolWriter(file, columns.size(), context.memory());
                List<Spool> neighbours = left.subList(from, Math.min(left.size(), from + most));
                new Merge(neighbours, columns, keys, context)
                        .readAll(
                                batch -> {
                                    writer.append(batch, batch.size());
                                    return true;
                                },
                                context.memory());
                longer.add(new Spool(file, columns, writer.finish()));
                neighbours.forEach(Spool::discard);
            }
            left = longer;
        }
        return left.size() == 1
                ? left.get(0).source(columns, context.memory())
                : new Merge(left, columns, keys, context);
    }

    @Override
    public int morsels() {
        return 1;
    }

    @Override
    public IntPredicate reader(Operator output, Reservation scratch) {
        return morsel -> {
            try (Reservation blocks = context.memory().part()) {
                List<Cursor> cursors = new ArrayList<>(Lists.map(runs, run -> new Cursor(run, blocks)));
                boolean wanted = true;
                while (wanted) {
                    context.token().check();
                    cursors.removeIf(cursor -> !cursor.refill());
                    if (cursors.isEmpty()) {
                        return true;
                    }
                    wanted = step(cursors, output);
                }
                return false;
            }
        };
    }

    /** Passes on at least the rest of one block. */
    private boolean step(List<Cursor> cursors, Operator output) {
        int leader = 0;
        for (int index = 1; index < cursors.size(); index++) {
            RowSet rows = cursors.get(index).rows;
            RowSet best = cursors.get(leader).rows;
            leader = order.compare(rows, rows.size() - 1, best, best.size() - 1) < 0 ? index : leader;
        }
        RowSet bound = cursors.get(leader).rows;
        try (Reservation memory = context.memory().part()) {
            RowSetBuilder taken = new RowSetBuilder(columns.size(), memory);
            VectorBuffer[] buffers = BatchSelector.newBuffers(columns.size(), memory);
            for (int index = 0; index < cursors.size(); index++) {
                Cursor cursor = cursors.get(index);
                // The leader's next block may start with more rows equal to the bound, which precede those of later
                // runs.
                int end = order.search(cursor.rows, cursor.next, bound, bound.size() - 1, index <= leader);
                if (end > cursor.next) {
                    taken.append(cursor.rows.batch(cursor.next, end - cursor.next, buffers), end - cursor.next);
                    cursor.next = end;
                }
            }
            RowSet rows = taken.build();
            int[] sorted = new RowSorter(rows, order.keys()).sort(rows.size(), memory, context.workers());
            return new RowSetSource(rows, sorted, 0, rows.size(), context.batchSize()).readAll(output, memory);
        }
    }
}
