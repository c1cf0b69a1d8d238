package dev.millrace.executor.aggregate;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Sums DOUBLE values as H2 does: exactly, as the decimals that they print as. Amounts with a few decimals go to an {@link
 * ExactSum}, as do the rare values that have to be printed. All others are added up in 128 bits.
 */
final class PrintedSum implements Accumulator {
    /** One value adds less than 2 to the power of 53 to a high word. */
    private static final long HIGH_LIMIT = 1L << 61;

    private final Reservation memory;
    private final CancelToken token;
    private final PrintedDoubles printed;
    private final ShortestDecimal shortest = new ShortestDecimal();
    private final ExactSum others;
    /** With {@link #highs}, each group's sum at the largest scale. Empty until a value needs them. */
    private long[] lows = {};

    private long[] highs = {};
    private boolean[] seen = {};
    private int capacity;

    PrintedSum(Reservation memory, CancelToken token) {
        this.memory = memory;
        this.token = token;
        this.printed = new PrintedDoubles(memory, token);
        this.others = new ExactSum(memory);
    }

    @Override
    public void resize(int newCapacity) {
        capacity = newCapacity;
        others.resize(capacity);
    }

    @Override
    public void add(Vector values, int @Nullable [] groups, int count) {
        if (!(values instanceof LongVector doubles)) {
            others.add(printed.toDecimals(values, count), groups, count);
            return;
        }
        Vector amounts = printed.shortDecimals(doubles, count);
        if (amounts != null) {
            others.add(amounts, groups, count);
            return;
        }
        for (int row = 0; row < count; row++) {
            if (!doubles.isNull(row)) {
                add(groups == null ? 0 : groups[row], LongCodec.toDouble(doubles.values()[row]));
            }
        }
        token.check();
    }

    @Override
    public void absorb(Accumulator later, int[] groups, int groupCount) {
        PrintedSum other = (PrintedSum) later;
        others.absorb(other.others, groups, groupCount);
        for (int group = 0; group < Math.min(groupCount, other.seen.length); group++) {
            if (other.seen[group]) {
                addWide(groups[group], other.lows[group], other.highs[group]);
            }
        }
    }

    /** As {@link ExactSum#decimal}, but with any number of trailing zeros. */
    @Nullable
    Object decimal(int group) {
        Object rest = others.decimal(group);
        if (group >= seen.length || !seen[group]) {
            return rest;
        }
        return rest == null ? widePart(group) : DecimalResults.add(widePart(group), rest);
    }

    private void add(int group, double value) {
        if (!shortest.find(value)) {
            others.addDecimal(group, PrintedDoubles.summand(value));
            return;
        }
        long factor = LongCodec.powerOfTen(ShortestDecimal.MAX_SCALE - shortest.scale());
        long low = shortest.unscaled() * factor;
        // The low word counts as signed here, so a negative one borrows.
        addWide(group, low, Math.multiplyHigh(shortest.unscaled(), factor) + (low >>> (Long.SIZE - 1)));
    }

    private void addWide(int group, long low, long high) {
        if (group >= seen.length) {
            lows = memory.resize(lows, capacity);
            highs = memory.resize(highs, capacity);
            seen = memory.resize(seen, capacity);
        }
        highs[group] += high + ExactSum.overflow(lows[group], low);
        lows[group] += low;
        seen[group] = true;
        if (Math.abs(highs[group]) >= HIGH_LIMIT) {
            others.addDecimal(group, widePart(group));
            lows[group] = 0;
            highs[group] = 0;
        }
    }

    private BigDecimal widePart(int group) {
        return new BigDecimal(DecimalResults.withCarry(lows[group], highs[group]), ShortestDecimal.MAX_SCALE);
    }
}
