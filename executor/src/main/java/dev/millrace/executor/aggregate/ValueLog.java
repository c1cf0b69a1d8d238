package dev.millrace.executor.aggregate;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every value of a column with its group, in row order, for {@link LoggedResults}. Working on them at the end makes
 * a result independent of the number of threads.
 */
final class ValueLog implements Accumulator {
    private final Reservation memory;
    private final VectorBuilder values;
    private int[] groupOfRow = {};

    ValueLog(Reservation memory) {
        this.memory = memory;
        this.values = new VectorBuilder(memory);
    }

    @Override
    public void resize(int capacity) {}

    @Override
    public void add(Vector added, int @Nullable [] groups, int count) {
        int start = makeRoom(count);
        values.append(added, count);
        if (groups != null) {
            System.arraycopy(groups, 0, groupOfRow, start, count);
        }
    }

    @Override
    public void absorb(Accumulator later, int[] groups, int groupCount) {
        ValueLog other = (ValueLog) later;
        int count = other.values.size();
        int start = makeRoom(count);
        values.append(other.values.build(), count);
        for (int row = 0; row < count; row++) {
            groupOfRow[start + row] = groups[other.groupOfRow[row]];
        }
    }

    int size() {
        return values.size();
    }

    Vector values() {
        return values.build();
    }

    int[] groupOfRow() {
        return groupOfRow;
    }

    private int makeRoom(int count) {
        long needed = (long) values.size() + count;
        if (groupOfRow.length < needed) {
            groupOfRow = memory.resize(groupOfRow, Reservation.grownCapacity(groupOfRow.length, needed));
        }
        return values.size();
    }
}
