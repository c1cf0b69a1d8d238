package dev.millrace.executor.window;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.plan.WindowFunction;
import dev.millrace.planner.plan.WindowNode;
import java.util.List;
import java.util.Set;

/** Top-N per group: leaves out the rows of a partition that a filter on their ROW_NUMBER or RANK is sure to reject. */
public final class RankLimit {
    public static final RankLimit NONE = new RankLimit(Long.MAX_VALUE);

    /** Their results for a row do not depend on the rows after its peers. */
    private static final Set<WindowFunction> RANKS =
            Set.of(WindowFunction.ROW_NUMBER, WindowFunction.RANK, WindowFunction.DENSE_RANK);

    private static final Set<Operation> UPPER_BOUNDS = Set.of(Operation.EQUAL, Operation.LESS, Operation.LESS_OR_EQUAL);

    private final long count;

    private RankLimit(long count) {
        this.count = count;
    }

    /** The limit that follows from a filter on the window's output. */
    public static RankLimit of(WindowNode window, Scalar filter) {
        if (!window.calls().stream().allMatch(call -> RANKS.contains(call.function()))) {
            return NONE;
        }
        List<Symbol> ranks = Lists.map(
                Lists.filter(window.calls(), call -> call.function() != WindowFunction.DENSE_RANK), WindowCall::output);
        long count = NONE.count;
        for (Scalar conjunct : Predicates.conjuncts(filter)) {
            if (conjunct instanceof Call call
                    && UPPER_BOUNDS.contains(call.operation())
                    && call.argument(0) instanceof Symbol rank
                    && ranks.contains(rank)
                    && call.argument(1) instanceof Literal literal
                    && literal.value() instanceof Long bound) {
                count = Math.min(count, Math.max(1, bound));
            }
        }
        return new RankLimit(count);
    }

    /**
     * Finds the last wanted row of each partition with a heap, and sets the partition of the rows that sort after it to -1.
     *
     * @param partitionOf has an element for each row
     */
    void apply(RowSorter order, int[] partitionOf, int partitions, Reservation memory, CancelToken token) {
        if (count >= partitionOf.length) {
            return;
        }
        int[] starts = memory.ints(partitions + 1);
        for (int partition : partitionOf) {
            starts[partition + 1]++;
        }
        for (int partition = 0; partition < partitions; partition++) {
            starts[partition + 1] = starts[partition] + (int) Math.min(count, starts[partition + 1]);
        }
        int[] heaps = memory.ints(starts[partitions]);
        int[] sizes = memory.ints(partitions);
        for (int row = 0; row < partitionOf.length; row++) {
            token.checkAt(row);
            int partition = partitionOf[row];
            if (sizes[partition] < count) {
                add(order, heaps, starts[partition], sizes[partition]++, row);
            } else if (order.compare(row, heaps[starts[partition]]) < 0) {
                replaceLast(order, heaps, starts[partition], sizes[partition], row);
            }
        }
        for (int row = 0; row < partitionOf.length; row++) {
            token.checkAt(row);
            partitionOf[row] = order.compare(row, heaps[starts[partitionOf[row]]]) > 0 ? -1 : partitionOf[row];
        }
    }

    /** A heap has the row that sorts last at its root. */
    private static void add(RowSorter order, int[] heaps, int root, int size, int row) {
        int node = size;
        for (; node > 0 && order.compare(row, heaps[root + (node - 1) / 2]) > 0; node = (node - 1) / 2) {
            heaps[root + node] = heaps[root + (node - 1) / 2];
        }
        heaps[root + node] = row;
    }

    private static void replaceLast(RowSorter order, int[] heaps, int root, int size, int row) {
        int node = 0;
        while (node < size / 2) {
            int child = 2 * node + 1;
            child += child + 1 < size && order.compare(heaps[root + child + 1], heaps[root + child]) > 0 ? 1 : 0;
            if (order.compare(heaps[root + child], row) <= 0) {
                break;
            }
            heaps[root + node] = heaps[root + child];
            node = child;
        }
        heaps[root + node] = row;
    }
}
