package dev.millrace.executor.aggregate;

import dev.millrace.executor.kernel.Nulls;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/** Counts the rows of each group, or those in which a column is NULL. */
final class Counter implements Accumulator {
    private final boolean onlyNulls;
    private final Reservation memory;
    private final VectorBuffer nullRows;
    private long[] counts = {};
    private int capacity;

    Counter(boolean onlyNulls, Reservation memory) {
        this.onlyNulls = onlyNulls;
        this.memory = memory;
        this.nullRows = new VectorBuffer(memory);
    }

    long count(int group) {
        return group < counts.length ? counts[group] : 0;
    }

    @Override
    public void resize(int newCapacity) {
        capacity = newCapacity;
    }

    void addRows(int @Nullable [] groups, int count) {
        long[] totals = counts();
        if (groups == null) {
            totals[0] += count;
            return;
        }
        for (int row = 0; row < count; row++) {
            totals[groups[row]]++;
        }
    }

    @Override
    public void add(Vector values, int @Nullable [] groups, int count) {
        if (!onlyNulls) {
            addRows(groups, count);
            return;
        }
        if (values.mayHaveNulls()) {
            int[] rows = nullRows.codes(count);
            int found = Nulls.select(values, count, true, rows);
            long[] totals = found == 0 ? counts : counts();
            for (int index = 0; index < found; index++) {
                totals[groups == null ? 0 : groups[rows[index]]]++;
            }
        }
    }

    @Override
    public void absorb(Accumulator later, int[] groups, int groupCount) {
        long[] others = ((Counter) later).counts;
        int known = Math.min(groupCount, others.length);
        long[] totals = known == 0 ? counts : counts();
        for (int group = 0; group < known; group++) {
            totals[groups[group]] += others[group];
        }
    }

    /** Allocated on first use, as most columns have no NULLs to count. */
    long[] counts() {
        if (counts.length < capacity) {
            counts = memory.resize(counts, capacity);
        }
        return counts;
    }
}
