package dev.millrace.executor.window;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.WindowNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a window operator in the window's order, cut into partitions and groups of peers. Positions refer to that order. */
final class WindowRows {
    private final RowSet rows;
    private final List<Symbol> layout;
    private final Reservation memory;
    private final int[] sorted;
    private final int[] groupOf;
    /** The first position of each group of peers, and then the number of rows. */
    private final int[] groupStarts;
    /** The first group of each partition, and then the number of groups. */
    private final int[] partitionStarts;

    private final Map<Symbol, Vector> columns = new HashMap<>();
    private int partitions;

    /** The positions and the groups of one partition; the ends are excluded. */
    record Partition(int from, int to, int firstGroup, int endGroup) {
        int size() {
            return to - from;
        }
    }

    WindowRows(RowSet rows, List<Symbol> layout, WindowNode window, Host host, Reservation memory, Workers workers) {
        this.rows = rows;
        this.layout = layout;
        this.memory = memory;
        List<SortColumn> partitionKeys = SortColumn.of(SortKey.ascending(window.partition()), layout, host);
        List<SortColumn> orderKeys = SortColumn.of(window.order(), layout, host);
        sorted = new RowSorter(rows, Lists.concat(partitionKeys, orderKeys)).sort(rows.size(), memory, workers);
        groupOf = memory.ints(rows.size());
        groupStarts = memory.ints(rows.size() + 1);
        partitionStarts = memory.ints(rows.size() + 1);
        RowSorter byPartition = new RowSorter(rows, partitionKeys);
        RowSorter byOrder = new RowSorter(rows, orderKeys);
        int groups = 0;
        for (int position = 0; position < rows.size(); position++) {
            workers.token().checkAt(position);
            boolean newPartition = position == 0 || byPartition.compare(sorted[position - 1], sorted[position]) != 0;
            if (newPartition) {
                partitionStarts[partitions++] = groups;
            }
            if (newPartition || byOrder.compare(sorted[position - 1], sorted[position]) != 0) {
                groupStarts[groups++] = position;
            }
            groupOf[position] = groups - 1;
        }
        groupStarts[groups] = rows.size();
        partitionStarts[partitions] = groups;
    }

    int size() {
        return rows.size();
    }

    int partitionCount() {
        return partitions;
    }

    Partition partition(int index) {
        return new Partition(
                groupStarts[partitionStarts[index]],
                groupStarts[partitionStarts[index + 1]],
                partitionStarts[index],
                partitionStarts[index + 1]);
    }

    int groupOf(int position) {
        return groupOf[position];
    }

    int groupStart(int group) {
        return groupStarts[group];
    }

    /** A column in the window's order. */
    Vector column(Symbol symbol) {
        return columns.computeIfAbsent(symbol, key -> reordered(rows.column(layout.indexOf(key)), sorted));
    }

    /** Values that are in the window's order, back in the order of the input. */
    Vector inInputOrder(Vector values) {
        int[] positions = memory.ints(size());
        for (int position = 0; position < size(); position++) {
            positions[sorted[position]] = position;
        }
        return reordered(values, positions);
    }

    private Vector reordered(Vector values, int[] order) {
        memory.reserve((Long.BYTES + 2L) * size());
        return values.gather(order, size(), new VectorBuffer());
    }
}
