package dev.millrace.executor.hash;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.type.SqlType;
import java.util.List;

/** Numbers the distinct keys of rows that are all in memory, in order of first appearance. */
public final class RowGroups {
    private final int[] groupOf;
    private final int[] firstRows;
    private final int count;

    public RowGroups(RowSet keys, List<SqlType> types, Host host, Reservation memory, Chunks chunks) {
        groupOf = FirstRows.of(keys, types, host, memory, chunks);
        firstRows = memory.ints(groupOf.length);
        int next = 0;
        for (int row = 0; row < groupOf.length; row++) {
            int first = groupOf[row];
            // A first row thus reads its new number, and any other that of its first, without a branch.
            groupOf[row] = next;
            groupOf[row] = groupOf[first];
            firstRows[next] = row;
            next += first == row ? 1 : 0;
        }
        count = next;
    }

    /** True on the first row of each key. */
    public static Vector markFirstRows(RowSet keys, List<SqlType> types, Host host, Reservation memory, Chunks chunks) {
        return DenseKeys.markFirstRows(keys, types, memory, chunks.workers().token())
                .orElseGet(() -> markByHash(keys, types, host, memory, chunks));
    }

    public int count() {
        return count;
    }

    /** By row. */
    public int[] groupOf() {
        return groupOf;
    }

    /** By group; they ascend. The array may be longer. */
    public int[] firstRows() {
        return firstRows;
    }

    private static Vector markByHash(RowSet keys, List<SqlType> types, Host host, Reservation memory, Chunks chunks) {
        try (Reservation scratch = memory.part()) {
            int[] firsts = FirstRows.of(keys, types, host, scratch, chunks);
            long[] markers = memory.longs(firsts.length);
            chunks.forEach(firsts.length, (from, to) -> {
                for (int row = from; row < to; row++) {
                    markers[row] = firsts[row] == row ? 1 : 0;
                }
            });
            return LongVector.booleans(markers, null);
        }
    }
}
