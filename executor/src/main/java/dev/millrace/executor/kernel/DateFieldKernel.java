package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.StandInVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** One field of a date or a time. */
record DateFieldKernel(DateField field) implements Kernel {
    private static final int NANO_DIGITS = 9;

    static @Nullable Kernel of(CallSite site) {
        DateField field = site.field();
        if (field == null || (site.kind(0) == TypeKind.TIME && !field.isPartOfTime())) {
            return null;
        }
        if (field == DateField.EPOCH) {
            return site.resultKind() == TypeKind.NUMERIC ? DateFieldKernel::epochSeconds : null;
        }
        return field.isLeftToH2() ? TimeBuckets.perDay() : new DateFieldKernel(field);
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector source)) {
            return null;
        }
        long[] result = buffer.longs(count);
        if (source.codec() == LongCodec.DATE && !field.isPartOfTime()) {
            return ofDates(source.values(), source.nulls(), count, result);
        }
        if (!LocalNanos.read(source, count, result)) {
            return null;
        }
        if (!field.isPartOfTime()) {
            LocalNanos.toDates(result, count);
            return ofDates(result, source.nulls(), count, result);
        }
        DateField whole = field == DateField.HOUR
                ? DateField.DAY
                : field == DateField.MINUTE
                        ? DateField.HOUR
                        : field == DateField.SECOND ? DateField.MINUTE : DateField.SECOND;
        long[] starts = buffer.lows(count);
        System.arraycopy(result, 0, starts, 0, count);
        whole.truncate(starts, count);
        for (int row = 0; row < count; row++) {
            result[row] -= starts[row];
        }
        field.toPeriods(result, count);
        return new LongVector(LongCodec.INTEGER, result, source.nulls(), null, 0, whole.nanos() / field.nanos() - 1);
    }

    /** Fixed bounds let a grouping keep its layout while ascending dates pass. */
    private Vector ofDates(long[] dates, boolean @Nullable [] nulls, int count, long[] result) {
        for (int row = 0; row < count; row++) {
            long date = dates[row];
            result[row] = field == DateField.YEAR
                    ? Calendar.year(date)
                    : field == DateField.MONTH
                            ? Calendar.month(date)
                            : field == DateField.DAY ? Calendar.dayOfMonth(date) : (Calendar.month(date) + 2) / 3;
        }
        return field == DateField.YEAR
                ? LongLoops.bounded(LongCodec.INTEGER, result, nulls, count)
                : new LongVector(
                        LongCodec.INTEGER, result, nulls, null, 1, field == DateField.DAY ? 31 : 12 / field.months());
    }

    /** Each value has only as many decimals as it needs. */
    static @Nullable Vector epochSeconds(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(StandInVector.unwrap(arguments[0]) instanceof LongVector source) || source.codec() == LongCodec.DATE) {
            return null;
        }
        byte[] scales = buffer.scales(count);
        long fractions = 0;
        for (int row = 0; row < count; row++) {
            long fraction = source.isNull(row) ? 0 : source.values()[row] % 1_000_000_000;
            fractions |= fraction;
            scales[row] = (byte) (fraction == 0 ? 0 : NANO_DIGITS - trailingZeros((int) fraction));
        }
        if (fractions == 0) {
            long[] seconds = buffer.longs(count);
            for (int row = 0; row < count; row++) {
                seconds[row] = source.values()[row] / 1_000_000_000;
            }
            return LongLoops.bounded(requireNonNull(LongCodec.decimal(0)), seconds, source.nulls(), count);
        }
        return new LongVector(
                requireNonNull(LongCodec.decimal(NANO_DIGITS)),
                source.values(),
                source.nulls(),
                scales,
                source.min(),
                source.max());
    }

    /** Fractions are mostly whole microseconds or milliseconds. */
    private static int trailingZeros(int fraction) {
        int zeros = 0;
        int rest = fraction;
        for (; rest % 1000 == 0; rest /= 1000) {
            zeros += 3;
        }
        return zeros + (rest % 10 == 0 ? 1 : 0) + (rest % 100 == 0 ? 1 : 0);
    }
}
