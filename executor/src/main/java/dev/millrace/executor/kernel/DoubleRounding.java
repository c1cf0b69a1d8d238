package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Rounds a DOUBLE or a REAL as H2 does, by its printed digits. Only a value very near a boundary has to be printed for that.
 *
 * @param mode null to round half towards positive infinity, as a cast to an integer does
 */
record DoubleRounding(LongCodec codec, @Nullable RoundingMode mode, boolean real) {
    private static final double LARGEST_UNITS = 1e14;
    /** Above the relative distance between a REAL and its printed digits. */
    private static final double REAL_ERROR = 2e-7;
    /** Up to these, both a number of units and the power of ten are floats, so their quotient is rounded as if only once. */
    private static final double LARGEST_REAL_UNITS = 0x1p24;

    private static final int LARGEST_REAL_SCALE = 10;

    static @Nullable Kernel function(CallSite site, RoundingMode mode) {
        Object digits = site.arity() == 1 ? (Object) 0L : site.constant(1);
        boolean real = site.kind(0) == TypeKind.REAL;
        if (!(digits instanceof Long scale)
                || scale < 0
                || scale > (real ? LARGEST_REAL_SCALE : LongCodec.MAX_DIGITS)
                || site.resultKind() != site.kind(0)) {
            return null;
        }
        DoubleRounding rounding = new DoubleRounding(requireNonNull(LongCodec.decimal(scale.intValue())), mode, real);
        return rounding::toDoubles;
    }

    /** A decimal is rounded half away from zero. */
    static @Nullable Kernel cast(CallSite site) {
        SqlType type = site.call().type();
        LongCodec codec = LongCodec.of(type);
        boolean real = site.kind(0) == TypeKind.REAL;
        if (codec == null || (type.kind().isInteger() ? real : !site.call().is(Operation.CAST))) {
            return null;
        }
        DoubleRounding rounding =
                new DoubleRounding(codec, type.kind().isInteger() ? null : RoundingMode.HALF_UP, real);
        return (arguments, count, buffer) -> {
            LongVector rounded = rounding.toUnits(arguments[0], count, buffer);
            return rounded != null && RoundingKernel.holds(type, rounded) ? rounded : null;
        };
    }

    /** Whether all numbers within the margin round alike. */
    static boolean isCertain(double scaled, double margin, RoundingMode mode) {
        double distance = Math.abs(scaled - Math.rint(scaled));
        return (mode == RoundingMode.HALF_UP ? 0.5 - distance : distance) > margin;
    }

    /** For a number whose rounding {@link #isCertain}. */
    static long round(double scaled, RoundingMode mode) {
        if (mode == RoundingMode.FLOOR || mode == RoundingMode.CEILING) {
            return (long) (mode == RoundingMode.FLOOR ? Math.floor(scaled) : Math.ceil(scaled));
        }
        return (long) (mode == RoundingMode.DOWN ? scaled : Math.rint(scaled));
    }

    static long exactUnits(BigDecimal value, int scale, RoundingMode mode) {
        return value.setScale(scale, mode).scaleByPowerOfTen(scale).longValueExact();
    }

    private @Nullable Vector toDoubles(Vector[] arguments, int count, VectorBuffer buffer) {
        LongVector units = toUnits(arguments[0], count, buffer);
        if (units == null) {
            return null;
        }
        double factor = (double) LongCodec.powerOfTen(codec.scale());
        long[] result = units.values();
        for (int row = 0; row < count; row++) {
            double value = (double) result[row] / factor;
            result[row] = LongCodec.fromDouble(real ? (float) value : value);
        }
        return LongLoops.bounded(LongCodec.DOUBLE, result, units.nulls(), count);
    }

    private @Nullable LongVector toUnits(Vector doubles, int count, VectorBuffer buffer) {
        if (!(doubles instanceof LongVector source)) {
            return null;
        }
        double factor = (double) LongCodec.powerOfTen(codec.scale());
        double limit = real ? LARGEST_REAL_UNITS : LARGEST_UNITS;
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            double value = source.isNull(row) ? 0 : LongCodec.toDouble(source.values()[row]);
            if (!(Math.abs(value * factor) < limit)) {
                return null;
            }
            result[row] = mode == null ? Math.round(value) : units(value, factor, mode);
        }
        return LongLoops.bounded(codec, result, source.nulls(), count);
    }

    private long units(double value, double factor, RoundingMode direction) {
        double scaled = value * factor;
        if (isCertain(scaled, Math.abs(scaled) * (real ? REAL_ERROR : Approximation.ERROR), direction)) {
            return round(scaled, direction);
        }
        // A double that is the nearest to the boundary prints as the boundary, as that has at most 15 digits.
        double boundary = direction == RoundingMode.HALF_UP ? Math.floor(scaled) + 0.5 : Math.rint(scaled);
        if (value == 0 || (!real && boundary / factor == value)) {
            return (long) (direction == RoundingMode.HALF_UP ? boundary + Math.copySign(0.5, boundary) : boundary);
        }
        BigDecimal printed = real ? new BigDecimal(Float.toString((float) value)) : BigDecimal.valueOf(value);
        return exactUnits(printed, codec.scale(), direction);
    }
}
