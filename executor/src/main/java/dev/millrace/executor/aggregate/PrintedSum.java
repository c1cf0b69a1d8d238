package dev.millrace.executor.aggregate;

import dev.millrace.executor.kernel.PrintedDoubles;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Sums DOUBLE and DECFLOAT values as H2 does: exactly, as the decimals that they print as. */
final class PrintedSum implements Accumulator {
    private final PrintedDoubles printed;
    private final ExactSum sum;

    PrintedSum(Reservation memory, CancelToken token) {
        this.printed = new PrintedDoubles(memory, token);
        this.sum = new ExactSum(memory);
    }

    @Override
    public void resize(int capacity) {
        sum.resize(capacity);
    }

    @Override
    public void add(Vector values, int @Nullable [] groups, int count) {
        Vector decimals = printed.toDecimals(
                values, count, (outlier, row) -> sum.addDecimal(groups == null ? 0 : groups[row], outlier));
        sum.add(decimals, groups, count);
    }

    @Override
    public void absorb(Accumulator later, int[] groups, int groupCount) {
        sum.absorb(((PrintedSum) later).sum, groups, groupCount);
    }

    /** As {@link ExactSum#decimal}, but with any number of trailing zeros. */
    @Nullable
    Object decimal(int group) {
        return sum.decimal(group);
    }
}
