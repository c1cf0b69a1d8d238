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
import java.util.function.DoubleToLongFunction;
import org.jspecify.annotations.Nullable;

/** Rounds doubles as H2 does, by their printed digits. Only a value very near a boundary has to be printed for that. */
final class DoubleRounding {
    private static final double LARGEST_UNITS = 1e14;
    /** Well above the relative distance between a scaled double and its scaled printed digits. */
    private static final double MARGIN = 1e-15;

    private DoubleRounding() {}

    static @Nullable Kernel function(CallSite site, RoundingMode mode) {
        Object digits = site.arity() == 1 ? (Object) 0L : site.constant(1);
        if (!(digits instanceof Long scale)
                || scale < 0
                || scale > LongCodec.MAX_DIGITS
                || site.kind(0) != TypeKind.DOUBLE
                || site.resultKind() != TypeKind.DOUBLE) {
            return null;
        }
        double factor = (double) LongCodec.powerOfTen(scale.intValue());
        return (arguments, count, buffer) -> {
            LongVector units = units(arguments[0], scale.intValue(), mode, count, buffer);
            if (units == null) {
                return null;
            }
            long[] result = units.values();
            for (int row = 0; row < count; row++) {
                result[row] = LongCodec.fromDouble((double) result[row] / factor);
            }
            return LongLoops.bounded(LongCodec.DOUBLE, result, units.nulls(), count);
        };
    }

    /** An integer is rounded half towards positive infinity, and a decimal half away from zero. */
    static @Nullable Kernel cast(CallSite site) {
        SqlType type = site.call().type();
        if (site.kind(0) != TypeKind.DOUBLE
                || LongCodec.of(type) == null
                || !(type.kind().isInteger() || site.call().is(Operation.CAST))) {
            return null;
        }
        return (arguments, count, buffer) -> {
            LongVector rounded = type.kind().isInteger()
                    ? integers(arguments[0], count, buffer)
                    : units(arguments[0], type.scale(), RoundingMode.HALF_UP, count, buffer);
            return rounded != null && RoundingKernel.holds(type, rounded) ? rounded : null;
        };
    }

    private static @Nullable LongVector integers(Vector doubles, int count, VectorBuffer buffer) {
        return round(doubles, LongCodec.INTEGER, Math::round, count, buffer);
    }

    private static @Nullable LongVector units(
            Vector doubles, int scale, RoundingMode mode, int count, VectorBuffer buffer) {
        return round(
                doubles, requireNonNull(LongCodec.decimal(scale)), value -> units(value, scale, mode), count, buffer);
    }

    private static @Nullable LongVector round(
            Vector doubles, LongCodec codec, DoubleToLongFunction rounding, int count, VectorBuffer buffer) {
        if (!(doubles instanceof LongVector source)) {
            return null;
        }
        double limit = LARGEST_UNITS / (double) LongCodec.powerOfTen(codec.scale());
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            double value = source.isNull(row) ? 0 : LongCodec.toDouble(source.values()[row]);
            if (!(Math.abs(value) < limit)) {
                return null;
            }
            result[row] = rounding.applyAsLong(value);
        }
        return LongLoops.bounded(codec, result, source.nulls(), count);
    }

    private static long units(double value, int scale, RoundingMode mode) {
        double factor = (double) LongCodec.powerOfTen(scale);
        double scaled = value * factor;
        double nearest = Math.rint(scaled);
        if (nearest / factor == value) {
            return (long) nearest;
        }
        double distance = Math.abs(scaled - nearest);
        if ((mode == RoundingMode.HALF_UP ? 0.5 - distance : distance) <= Math.abs(scaled) * MARGIN) {
            return BigDecimal.valueOf(value)
                    .setScale(scale, mode)
                    .unscaledValue()
                    .longValueExact();
        }
        return (long)
                switch (mode) {
                    case FLOOR -> Math.floor(scaled);
                    case CEILING -> Math.ceil(scaled);
                    case DOWN -> scaled;
                    default -> nearest;
                };
    }
}
