package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.QuotientVector;
import dev.millrace.executor.vector.StandInVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** ROUND, TRUNC, FLOOR, CEIL or a CAST that drops digits of a decimal. Those of a quotient are never computed. */
record RoundingKernel(SqlType type, LongCodec codec, RoundingMode mode) implements Kernel {
    static @Nullable Kernel cast(CallSite site) {
        boolean rounds = site.resultKind().isInteger() || site.call().is(Operation.CAST);
        boolean decimal = site.kind(0) == TypeKind.NUMERIC || site.kind(0) == TypeKind.DECFLOAT;
        return rounds && decimal ? of(site.call().type(), RoundingMode.HALF_UP) : null;
    }

    /** With a negative or a varying number of digits, the result's scale is not the one rounded to. */
    static @Nullable Kernel function(CallSite site, RoundingMode mode) {
        Call call = site.call();
        Object digits = site.arity() == 1
                ? (Object) 0L
                : call.argument(1) instanceof Literal literal
                                && !call.varyingInH2().contains(1)
                        ? literal.value()
                        : null;
        if (!(digits instanceof Long scale) || site.resultKind() != site.kind(0) || site.hasParameter()) {
            return null;
        }
        if (site.kind(0) == TypeKind.DECFLOAT) {
            Kernel kernel = scale == scale.intValue()
                    ? of(SqlType.numeric(SqlType.MAX_PRECISION, scale.intValue()), mode)
                    : null;
            return kernel == null
                    ? null
                    : (arguments, count, buffer) -> StandInVector.decfloats(kernel.apply(arguments, count, buffer));
        }
        if (scale >= call.argument(0).type().scale()) {
            return ConversionKernel.IDENTITY;
        }
        return scale == call.type().scale() ? of(call.type(), mode) : null;
    }

    static @Nullable Kernel of(SqlType type, RoundingMode mode) {
        LongCodec codec = LongCodec.of(type);
        return codec == null ? null : new RoundingKernel(type, codec, mode);
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        Vector source = StandInVector.unwrap(arguments[0]);
        QuotientVector quotients = source instanceof QuotientVector given ? given : null;
        if (source instanceof LongVector decimals) {
            long[] ones = buffer.lows(count);
            Arrays.fill(ones, 0, count, 1);
            quotients = new QuotientVector(
                    decimals.values(),
                    ones,
                    decimals.nulls(),
                    new QuotientVector.Layout(0, decimals.codec().scale(), decimals.magnitude(), 1));
        }
        LongVector rounded = quotients == null || mayCarry(quotients.layout())
                ? null
                : divide(quotients, codec, mode, count, buffer);
        rounded = rounded == null ? approximately(source, count, buffer) : rounded;
        return rounded != null && holds(type, rounded) ? rounded : null;
    }

    /** For numbers that a long cannot hold. Only one very near a boundary has its digits worked out. */
    private @Nullable LongVector approximately(Vector numbers, int count, VectorBuffer buffer) {
        Approximation approximation = Approximation.of(numbers);
        if (approximation == null) {
            return null;
        }
        double factor = (double) LongCodec.powerOfTen(codec.scale());
        long[] result = buffer.longs(count);
        boolean[] nulls = Nulls.of(numbers, count, buffer);
        for (int row = 0; row < count; row++) {
            if (nulls != null && nulls[row]) {
                continue;
            }
            double scaled = approximation.at(row) * factor;
            if (Math.abs(scaled) >= LongCodec.SAFE_MAGNITUDE) {
                return null;
            }
            double margin = Math.abs(scaled) * Approximation.ERROR + approximation.slack() * factor;
            result[row] = DoubleRounding.isCertain(scaled, margin, mode)
                    ? DoubleRounding.round(scaled, mode)
                    : DoubleRounding.exactUnits(
                            ValueOrder.decimal(requireNonNull(numbers.get(row))), codec.scale(), mode);
        }
        return LongLoops.bounded(codec, result, nulls, count);
    }

    /** Whether the integer or decimal type has room for all the values. */
    static boolean holds(SqlType type, LongVector values) {
        return type.kind().isInteger() ? LongLoops.fits(values, type.kind()) : values.fitsPrecision(type.precision());
    }

    /** The exact quotients, rounded once to the codec's scale; null if a long might overflow. */
    static @Nullable LongVector divide(
            QuotientVector quotients, LongCodec codec, RoundingMode mode, int count, VectorBuffer buffer) {
        QuotientVector.Layout layout = quotients.layout();
        int shift = layout.shift() - layout.scale() + codec.scale();
        if (Math.abs(shift) > LongCodec.MAX_DIGITS) {
            return null;
        }
        long dividendFactor = LongCodec.powerOfTen(Math.max(0, shift));
        long divisorFactor = LongCodec.powerOfTen(Math.max(0, -shift));
        if (Math.max(layout.dividendMagnitude() * dividendFactor, layout.divisorMagnitude() * divisorFactor)
                >= LongCodec.SAFE_MAGNITUDE) {
            return null;
        }
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            if (!quotients.isNull(row)) {
                result[row] = divide(
                        quotients.dividends()[row] * dividendFactor, quotients.divisors()[row] * divisorFactor, mode);
            }
        }
        return LongLoops.bounded(codec, result, quotients.nulls(), count);
    }

    static long divide(long numerator, long denominator, RoundingMode mode) {
        boolean negative = (numerator ^ denominator) < 0;
        long unit = Math.abs(denominator);
        long bias = switch (mode) {
            case HALF_UP -> unit / 2;
            case HALF_DOWN -> (unit - 1) / 2;
            case FLOOR -> negative ? unit - 1 : 0;
            case CEILING -> negative ? 0 : unit - 1;
            default -> 0;
        };
        long magnitude = (Math.abs(numerator) + bias) / unit;
        return negative ? -magnitude : magnitude;
    }

    /** H2 rounds a quotient twice. Only with a large divisor can the first time move it to where the second time decides. */
    private boolean mayCarry(QuotientVector.Layout layout) {
        int kept = layout.shift() - layout.scale() + codec.scale();
        return layout.divisorMagnitude() > 1
                && layout.divisorMagnitude() * Math.pow(10, Math.max(0, -kept))
                        >= Math.pow(10, layout.scale() - codec.scale());
    }
}
