package dev.millrace.executor.sort;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists rows by the numbers of their groups, and within a group by some keys. Rows that tie keep their order. Groups are
 * formed by counting, so only the keys are ever compared.
 */
public final class GroupedOrder {
    /** While the average row has at most so many in its group, sorting each by insertion beats one sort of all rows. */
    private static final int SMALL_GROUP = 16;

    private final int[] starts;
    private final int[] listed;

    /** @param groupOf each row's group, or -1 for a row to leave out */
    public GroupedOrder(
            RowSet rows, int[] groupOf, int groupCount, List<SortColumn> keys, Reservation memory, Workers workers) {
        starts = memory.ints(groupCount + 1);
        for (int row = 0; row < rows.size(); row++) {
            if (groupOf[row] >= 0) {
                starts[groupOf[row]]++;
            }
        }
        long squares = 0;
        int total = 0;
        for (int group = 0; group <= groupCount; group++) {
            squares += (long) starts[group] * starts[group];
            total += starts[group];
            starts[group] = total;
        }
        listed = memory.ints(total);
        RowSorter sorter = new RowSorter(rows, keys);
        boolean sortsAll = !keys.isEmpty() && squares > (long) SMALL_GROUP * total;
        try (Reservation scratch = memory.part()) {
            deal(groupOf, rows.size(), sortsAll ? sorter.sort(rows.size(), scratch, workers) : null);
        }
        for (int group = 0; !keys.isEmpty() && !sortsAll && group < groupCount; group++) {
            workers.token().checkAt(group);
            insertionSort(sorter, starts[group], starts[group + 1], workers.token());
        }
    }

    /** The row at each position. */
    public int[] rows() {
        return listed;
    }

    /** A group's first position; for the number of groups, the number of positions. */
    public int start(int group) {
        return starts[group];
    }

    public int size(int group) {
        return starts[group + 1] - starts[group];
    }

    /** Fills each group from its end, which turns the ends into the starts. */
    private void deal(int[] groupOf, int size, int @Nullable [] sorted) {
        for (int index = size - 1; index >= 0; index--) {
            int row = sorted == null ? index : sorted[index];
            if (groupOf[row] >= 0) {
                listed[--starts[groupOf[row]]] = row;
            }
        }
    }

    private void insertionSort(RowSorter sorter, int from, int to, CancelToken token) {
        for (int next = from + 1; next < to; next++) {
            token.checkAt(next);
            int row = listed[next];
            int position = next;
            for (; position > from && sorter.compare(row, listed[position - 1]) < 0; position--) {
                listed[position] = listed[position - 1];
            }
            listed[position] = row;
        }
    }
}
