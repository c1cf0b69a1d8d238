package dev.millrace.executor.window;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.GroupedOrder;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Symbol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whole partitions of a window in the window's order, cut into groups of peers. Positions refer to that order. */
final class WindowRows {
    private final RowSet rows;
    private final List<Symbol> layout;
    private final List<SortColumn> keys;
    private final GroupedOrder order;
    private final int partitions;
    private final Reservation memory;
    private final CancelToken token;
    private final Map<Symbol, Vector> columns = new HashMap<>();

    /** Empty until a function asks for peers. */
    private int[] groupOf = {};
    /** The first position of each group of peers, and then the number of rows. */
    private int[] groupStarts = {};

    /** The positions of one partition; the end is excluded. */
    record Partition(int from, int to) {
        int size() {
            return to - from;
        }
    }

    /** @param partitionOf each row's partition, or -1 for a row to leave out. No partition is empty */
    WindowRows(
            RowSet rows,
            List<Symbol> layout,
            List<SortColumn> keys,
            int[] partitionOf,
            int partitions,
            Reservation memory,
            Workers workers) {
        this.rows = rows;
        this.layout = layout;
        this.keys = keys;
        this.partitions = partitions;
        this.memory = memory;
        this.token = workers.token();
        this.order = new GroupedOrder(rows, partitionOf, partitions, keys, memory, workers);
    }

    int size() {
        return order.rows().length;
    }

    /** The row at each position. */
    int[] listed() {
        return order.rows();
    }

    int partitionCount() {
        return partitions;
    }

    Partition partition(int index) {
        return new Partition(order.start(index), order.start(index + 1));
    }

    int groupOf(int position) {
        if (groupOf.length == 0) {
            findPeers();
        }
        return groupOf[position];
    }

    /** For a number that has been worked out from {@link #groupOf}. */
    int groupStart(int group) {
        return groupStarts[group];
    }

    /** A column in the window's order. */
    Vector column(Symbol symbol) {
        return columns.computeIfAbsent(
                symbol, key -> rows.column(layout.indexOf(key)).gather(listed(), size(), new VectorBuffer(memory)));
    }

    private void findPeers() {
        groupOf = memory.ints(size());
        groupStarts = memory.ints(size() + 1);
        RowSorter byOrder = new RowSorter(rows, keys);
        int[] listed = listed();
        int groups = 0;
        for (int partition = 0; partition < partitions; partition++) {
            int from = order.start(partition);
            for (int position = from; position < order.start(partition + 1); position++) {
                token.checkAt(position);
                if (position == from || byOrder.compare(listed[position - 1], listed[position]) != 0) {
                    groupStarts[groups++] = position;
                }
                groupOf[position] = groups - 1;
            }
        }
        groupStarts[groups] = size();
    }
}
