package dev.millrace.executor.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.QuotientVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.executor.vector.WideVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sums integers and decimals exactly: in a long per group with a count of its overflows, and a BigDecimal beside them for
 * what does not fit. As in H2, a sum has the largest scale among the values that went into it.
 */
final class ExactSum implements Accumulator {

    private static final int DECIMAL_BYTES = 96;
    private static final int FEW_GROUPS = 4096;

    private final Reservation memory;
    private final VectorBuffer rescaling;
    private long[] sums = {};
    /** Per group, how often 2 to the power of 64 has to be added to its long. Empty until one may overflow. */
    private long[] carries = {};
    /** Per group, one more than the largest scale of the values in its long; 0 if there was none. */
    private byte[] marks = {};

    private @Nullable Object[] rest = {};
    private @Nullable QuotientSums quotients;
    private @Nullable WideSums wide;
    /** Of all the longs; -1 before the first value. */
    private int scale = -1;

    private boolean mixedScales;
    /** No group's long is larger in magnitude, so below a long's range no addition needs a check. */
    private double bound;

    /** So many of the first groups have a value of the current scale. */
    private int marked;

    ExactSum(Reservation memory) {
        this.memory = memory;
        this.rescaling = new VectorBuffer(memory);
    }

    @Override
    public void resize(int capacity) {
        sums = memory.resize(sums, capacity);
        if (quotients != null) {
            quotients.resize(capacity);
        }
        if (wide != null) {
            wide.resize(capacity);
        }
        marks = memory.resize(marks, capacity);
        carries = carries.length == 0 ? carries : memory.resize(carries, capacity);
        rest = rest.length == 0 ? rest : memory.resize(rest, capacity);
    }

    @Override
    public void add(Vector values, int @Nullable [] groups, int count) {
        if (values instanceof QuotientVector divided) {
            quotients = quotients == null ? new QuotientSums(divided.layout(), sums.length, memory) : quotients;
            if (quotients.add(divided, groups, count)) {
                return;
            }
        }
        if (values instanceof WideVector decimals) {
            addWide(decimals, groups, count);
            return;
        }
        LongVector longs = values instanceof LongVector encoded ? aligned(encoded, count) : null;
        if (longs == null) {
            for (int row = 0; row < count; row++) {
                addDecimal(groups == null ? 0 : groups[row], DecimalResults.summand(values.get(row)));
            }
            return;
        }
        makeRoom(longs.magnitude() * count);
        bound += longs.magnitude() * count;
        mixedScales |= longs.scales() != null;
        boolean[] nulls = longs.nulls();
        if (bound >= LongCodec.SAFE_MAGNITUDE && !mixedScales && nulls == null && sums.length <= FEW_GROUPS) {
            addWithCarries(longs.values(), groups, count);
        } else if (bound >= LongCodec.SAFE_MAGNITUDE) {
            for (int row = 0; row < count; row++) {
                if (!longs.isNull(row)) {
                    addChecked(groups == null ? 0 : groups[row], longs.values()[row], longs.scale(row) + 1);
                }
            }
        } else if (mixedScales) {
            addWithScales(longs, groups, count);
        } else if (nulls != null) {
            addUnlessNull(longs.values(), nulls, groups, count);
        } else if (groups == null) {
            addToOne(longs.values(), count);
        } else {
            addUnchecked(longs.values(), groups, count);
        }
    }

    /**
     * The sums, if a loop may add a batch of values to them without checks or marks; then call {@link #added}.
     *
     * @param earlierGroups how many groups there were before the batch
     */
    long @Nullable [] sumsFor(BoundedValues values, int count, int earlierGroups) {
        if (mixedScales || !(values.encoding() instanceof LongCodec codec) || (scale >= 0 && codec.scale() != scale)) {
            return null;
        }
        while (marked < earlierGroups && marks[marked] != 0) {
            marked++;
        }
        return marked == earlierGroups && makeRoom(values.magnitude() * count) ? sums : null;
    }

    /** Each group that is new in a batch has had one of its values. */
    void added(BoundedValues values, int count, int groupCount) {
        scale = ((LongCodec) values.encoding()).scale();
        bound += values.magnitude() * count;
        Arrays.fill(marks, marked, groupCount, (byte) (scale + 1));
        marked = groupCount;
    }

    @Override
    public void absorb(Accumulator later, int[] groups, int groupCount) {
        ExactSum other = (ExactSum) later;
        if (other.scale > scale) {
            raiseScale(other.scale);
        }
        bound += other.bound;
        mixedScales |= other.mixedScales;
        if (other.wide != null) {
            addWide(other.wide.totals(groupCount), groups, groupCount);
        }
        for (int group = 0; group < groupCount; group++) {
            if (other.scale == scale && other.rest.length == 0 && other.quotients == null) {
                addChecked(groups[group], other.sums[group], other.marks[group]);
                if (other.carry(group) != 0) {
                    carries()[groups[group]] += other.carry(group);
                }
            } else {
                addDecimal(groups[group], other.withoutWide(group));
            }
        }
    }

    /** A group's sum as a {@link DecimalResults#summand}; null if it had no values. */
    @Nullable
    Object decimal(int group) {
        Object others = withoutWide(group);
        Object total = wide == null ? null : wide.total(group);
        return others == null ? total : total == null ? others : DecimalResults.add(others, total);
    }

    private @Nullable Object withoutWide(int group) {
        Object large = rest.length == 0 ? null : rest[group];
        BigDecimal divided = quotients == null ? null : quotients.total(group);
        if (divided != null) {
            large = large == null ? divided : DecimalResults.add(large, divided);
        }
        if (marks[group] == 0) {
            return large;
        }
        BigDecimal small = longPart(group);
        return large == null ? small : DecimalResults.add(small, large);
    }

    /** All sums without a copy; null if some are too large for that. */
    @Nullable
    Vector asLongs(int groupCount, boolean integers) {
        if (quotients != null
                || wide != null
                || rest.length > 0
                || Arrays.stream(carries).anyMatch(carry -> carry != 0)) {
            return null;
        }
        boolean[] nulls = null;
        for (int group = 0; group < groupCount; group++) {
            if (marks[group] == 0) {
                nulls = nulls == null ? memory.booleans(groupCount) : nulls;
                nulls[group] = true;
            }
        }
        byte[] scales = mixedScales ? memory.resize(new byte[0], groupCount) : null;
        for (int group = 0; scales != null && group < groupCount; group++) {
            scales[group] = (byte) Math.max(0, marks[group] - 1);
        }
        long[] bounds = LongLoops.bounds(sums, nulls, groupCount);
        LongCodec codec = integers ? LongCodec.INTEGER : requireNonNull(LongCodec.decimal(Math.max(0, scale)));
        return new LongVector(codec, sums, nulls, scales, bounds[0], bounds[1]);
    }

    /** Whether so much can be added without a check. The bound is loose, so with few groups it is worked out anew. */
    private boolean makeRoom(double growth) {
        if (bound + growth >= LongCodec.SAFE_MAGNITUDE
                && growth < LongCodec.SAFE_MAGNITUDE / 2
                && sums.length <= FEW_GROUPS) {
            bound = 0;
            for (int group = 0; group < sums.length; group++) {
                if (Math.abs((double) sums[group]) >= LongCodec.SAFE_MAGNITUDE / 2) {
                    spill(group);
                }
                bound = Math.max(bound, Math.abs((double) sums[group]));
            }
        }
        return bound + growth < LongCodec.SAFE_MAGNITUDE;
    }

    private @Nullable LongVector aligned(LongVector values, int count) {
        if (values.codec().scale() > scale) {
            raiseScale(values.codec().scale());
        }
        return values.rescaled(requireNonNull(LongCodec.decimal(scale)), count, rescaling);
    }

    private void raiseScale(int larger) {
        if (scale >= 0) {
            long factor = LongCodec.powerOfTen(larger - scale);
            bound *= factor;
            mixedScales = true;
            for (int group = 0; group < sums.length; group++) {
                if (carry(group) != 0 || Math.abs((double) sums[group]) * factor >= LongCodec.SAFE_MAGNITUDE) {
                    spill(group);
                }
                sums[group] *= factor;
            }
        }
        scale = larger;
    }

    private void addWide(WideVector values, int @Nullable [] groups, int count) {
        wide = wide == null ? new WideSums(values.codec(), sums.length, memory) : wide;
        for (int row = wide.add(values, groups, 0, count);
                row < count;
                row = wide.add(values, groups, row + 1, count)) {
            int group = groups == null ? 0 : groups[row];
            addDecimal(group, wide.take(group));
            addDecimal(group, values.get(row));
        }
    }

    /** As of {@code CASE WHEN paid THEN total ELSE 0 END}. A group's mark seldom changes, so the branch is predictable. */
    private void addWithScales(LongVector values, int @Nullable [] groups, int count) {
        for (int row = 0; row < count; row++) {
            int group = groups == null ? 0 : groups[row];
            int present = (values.isNull(row) ? 1 : 0) - 1;
            int mark = (values.scale(row) + 1) & present;
            sums[group] += values.values()[row] & present;
            if (mark > marks[group]) {
                marks[group] = (byte) mark;
            }
        }
    }

    private void addToOne(long[] values, int count) {
        long total = 0;
        for (int row = 0; row < count; row++) {
            total += values[row];
        }
        sums[0] += total;
        marks[0] = (byte) (scale + 1);
    }

    private void addUnchecked(long[] values, int[] groups, int count) {
        long[] totals = sums;
        byte[] seen = marks;
        byte mark = (byte) (scale + 1);
        for (int row = 0; row < count; row++) {
            int group = groups[row];
            totals[group] += values[row];
            seen[group] = mark;
        }
    }

    /** Without a branch, since NULLs come unpredictably. */
    private void addUnlessNull(long[] values, boolean[] nulls, int @Nullable [] groups, int count) {
        long[] totals = sums;
        byte[] seen = marks;
        int mark = scale + 1;
        for (int row = 0; row < count; row++) {
            int group = groups == null ? 0 : groups[row];
            int present = (nulls[row] ? 1 : 0) - 1;
            totals[group] += values[row] & present;
            seen[group] = (byte) (seen[group] | (mark & present));
        }
    }

    /** Without a branch, since wide values overflow unpredictably. */
    private void addWithCarries(long[] values, int @Nullable [] groups, int count) {
        long[] overflows = carries();
        if (groups == null) {
            // The halves of a batch add up without an overflow.
            long upper = 0;
            long lower = 0;
            for (int row = 0; row < count; row++) {
                upper += values[row] >> Integer.SIZE;
                lower += Integer.toUnsignedLong((int) values[row]);
            }
            long shifted = upper << Integer.SIZE;
            overflows[0] += (upper >> Integer.SIZE) + (shifted >>> (Long.SIZE - 1));
            addChecked(0, shifted, count == 0 ? 0 : scale + 1);
            addChecked(0, lower, 0);
            return;
        }
        for (int row = 0; row < count; row++) {
            int group = groups[row];
            overflows[group] += overflow(sums[group], values[row]);
            sums[group] += values[row];
            marks[group] = (byte) (scale + 1);
        }
    }

    private void addChecked(int group, long value, int mark) {
        long overflow = overflow(sums[group], value);
        if (overflow != 0) {
            carries()[group] += overflow;
        }
        sums[group] += value;
        marks[group] = (byte) Math.max(marks[group], mark);
    }

    /** 1 if the sum of the two is above the range of a long, -1 if it is below, and else 0. */
    private static long overflow(long sum, long value) {
        long total = sum + value;
        return (((sum ^ total) & (value ^ total)) >> (Long.SIZE - 1)) & ((value >> (Long.SIZE - 1)) | 1);
    }

    private long[] carries() {
        carries = carries.length == 0 ? memory.longs(sums.length) : carries;
        return carries;
    }

    private long carry(int group) {
        return carries.length == 0 ? 0 : carries[group];
    }

    private BigDecimal longPart(int group) {
        BigDecimal part = carry(group) == 0
                ? BigDecimal.valueOf(sums[group], scale)
                : new BigDecimal(DecimalResults.withCarry(sums[group], carry(group)), scale);
        return part.setScale(marks[group] - 1, RoundingMode.UNNECESSARY);
    }

    private void spill(int group) {
        addDecimal(group, longPart(group));
        sums[group] = 0;
        if (carries.length > 0) {
            carries[group] = 0;
        }
    }

    void addDecimal(int group, @Nullable Object summand) {
        if (summand == null) {
            return;
        }
        rest = rest.length == 0 ? memory.resize(rest, sums.length) : rest;
        Object earlier = rest[group];
        if (earlier == null) {
            memory.reserve(DECIMAL_BYTES + (summand instanceof BigDecimal decimal ? decimal.precision() : 0));
        }
        rest[group] = earlier == null ? summand : DecimalResults.add(earlier, summand);
    }
}
