package dev.millrace.executor.operator;

import dev.millrace.executor.hash.RowGroups;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.GroupedOrder;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.window.RankLimit;
import dev.millrace.executor.window.WindowEvaluator;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.WindowNode;
import java.util.Arrays;
import java.util.List;

/**
 * Adds the results of window functions to rows. The window's partitions are found by hash, and dealt out into shares that
 * fit in the cache. Each thread sorts and evaluates whole shares. The rows keep their order.
 */
public final class WindowOperator {
    private static final int MAX_SHARES = 256;

    private final WindowNode window;
    private final RankLimit limit;
    private final ExecutionContext context;
    /** The columns that the functions and the order read. */
    private final List<Symbol> read;

    /** The results for one share, and the input row of each. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Share(RowSetBuilder results, int[] rows) {}

    public WindowOperator(WindowNode window, RankLimit limit, ExecutionContext context) {
        this.window = window;
        this.limit = limit;
        this.context = context;
        this.read = List.copyOf(Scalars.symbols(
                new WindowNode(window.input(), List.of(), window.order(), window.calls()).expressions()));
    }

    /** The rows that the limit leaves, with a further column for each function. */
    public RowSet evaluate(RowSet rows, List<Symbol> layout) {
        RowSet input = rows.project(ExecutionContext.positions(read, layout));
        try (Reservation held = context.memory().part()) {
            if (window.partition().isEmpty() || rows.size() == 0) {
                WindowEvaluator.Input all = new WindowEvaluator.Input(input, read, held.ints(rows.size()));
                return inInputOrder(rows, List.of(evaluate(all, held, context.workers())), held);
            }
            RowGroups partitions = new RowGroups(
                    rows.project(ExecutionContext.positions(window.partition(), layout)),
                    Lists.map(window.partition(), Symbol::type),
                    context.host(),
                    held,
                    context.chunks());
            return inInputOrder(rows, evaluateShares(input, partitions, held), held);
        }
    }

    private List<Share> evaluateShares(RowSet input, RowGroups partitions, Reservation held) {
        // A power of two, so that a partition's low bits name its share, and the others its number there.
        int wanted = Math.min(
                partitions.count(), Math.min(MAX_SHARES, context.chunks().count(input.size())));
        int count = Integer.highestOneBit(wanted);
        int bits = Integer.numberOfTrailingZeros(count);
        int[] partitionOf = partitions.groupOf();
        int[] shareOf = held.ints(input.size());
        for (int row = 0; row < shareOf.length; row++) {
            shareOf[row] = partitionOf[row] & (count - 1);
        }
        GroupedOrder dealt = new GroupedOrder(input, shareOf, count, List.of(), held, context.workers());
        // H2's aggregates belong to the statement's thread.
        boolean byShare = count > 1 && window.calls().stream().allMatch(call -> call.spelling() == null);
        Workers alone = context.workers().atMost(1);
        Share[] shares = new Share[count];
        (byShare ? context.workers() : alone).forEach(count, index -> {
            try (Reservation scratch = held.part()) {
                int[] listed = scratch.ints(dealt.size(index));
                System.arraycopy(dealt.rows(), dealt.start(index), listed, 0, listed.length);
                int[] numbers = scratch.ints(listed.length);
                for (int row = 0; row < listed.length; row++) {
                    numbers[row] = partitionOf[listed[row]] >>> bits;
                }
                WindowEvaluator.Input some =
                        new WindowEvaluator.Input(input.reordered(listed, listed.length, scratch), read, numbers);
                Share share = evaluate(some, held, byShare ? alone : context.workers());
                Arrays.setAll(share.rows(), position -> listed[share.rows()[position]]);
                shares[index] = share;
            }
        });
        return List.of(shares);
    }

    private Share evaluate(WindowEvaluator.Input input, Reservation held, Workers workers) {
        try (Reservation scratch = held.part()) {
            WindowEvaluator evaluator = new WindowEvaluator(window, input, limit, context.host(), scratch, workers);
            int[] order = evaluator.order();
            Vector[] columns = window.calls().stream().map(evaluator::evaluate).toArray(Vector[]::new);
            // The values that the results refer to outlive this operator.
            RowSetBuilder results = new RowSetBuilder(columns.length, context.memory());
            results.append(new RowSet(columns, order.length), 0);
            held.reserve((long) Integer.BYTES * order.length);
            return new Share(results, order);
        }
    }

    private RowSet inInputOrder(RowSet rows, List<Share> shares, Reservation held) {
        // Counted from 1, so that 0 stands for a row that was left out.
        int[] places = held.ints(rows.size());
        int total = 0;
        for (Share share : shares) {
            context.token().check();
            for (int row : share.rows()) {
                places[row] = ++total;
            }
        }
        int[] kept = held.ints(total < rows.size() ? total : 0);
        int found = 0;
        for (int row = 0; row < places.length; row++) {
            if (places[row] > 0) {
                if (kept.length > 0) {
                    kept[found] = row;
                }
                places[found++] = places[row] - 1;
            }
        }
        RowSetBuilder all = shares.get(0).results();
        all.absorb(Lists.map(shares.subList(1, shares.size()), Share::results), context.chunks());
        RowSet results = all.build().reordered(places, total, context.memory());
        RowSet output = total < rows.size() ? rows.reordered(kept, total, context.memory()) : rows;
        for (int column = 0; column < results.width(); column++) {
            output = output.with(results.column(column));
        }
        return output;
    }
}
