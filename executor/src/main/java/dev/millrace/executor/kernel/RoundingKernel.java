package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.type.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * ROUND or a CAST that drops digits of a decimal. If the decimal is a quotient, it divides too: H2 gives a quotient more
 * digits than a long has, but those that are dropped need not be computed.
 */
public final class RoundingKernel implements Kernel {

    private static final Set<SqlTemplate> ROUND =
            Set.of(SqlTemplate.function("ROUND", 1), SqlTemplate.function("ROUND", 2));

    private final List<Scalar> operands;
    private final LongCodec codec;
    private final double denominatorLimit;
    private final long precision;

    private RoundingKernel(Call call, LongCodec codec) {
        this.codec = codec;
        this.precision = call.type().precision();
        if (call.argument(0) instanceof Call quotient && isExactQuotient(quotient)) {
            operands = quotient.arguments();
            // H2 rounds twice. The first time can carry a value up to the half only with a denominator beyond this.
            denominatorLimit = Math.min(
                    LongCodec.SAFE_MAGNITUDE, Math.pow(10, quotient.type().scale() - codec.scale()));
        } else {
            operands = List.of(call.argument(0), Literal.bigint(1));
            denominatorLimit = LongCodec.SAFE_MAGNITUDE;
        }
    }

    public static Optional<RoundingKernel> of(Call call) {
        LongCodec codec = call.type().kind() == TypeKind.NUMERIC ? LongCodec.of(call.type()) : null;
        boolean dropsDigits = codec != null
                && (call.is(Operation.CAST) || roundsToOwnScale(call))
                && call.argument(0).type().kind() == TypeKind.NUMERIC
                && call.argument(0).type().scale() > codec.scale();
        return dropsDigits ? Optional.of(new RoundingKernel(call, requireNonNull(codec))) : Optional.empty();
    }

    /** The dividend and the divisor, which {@link #apply} takes in place of the call's own arguments. */
    public List<Scalar> operands() {
        return operands;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector left) || !(arguments[1] instanceof LongVector right)) {
            return null;
        }
        int shift = codec.scale() + right.codec().scale() - left.codec().scale();
        if (Math.abs(shift) > LongCodec.MAX_DIGITS) {
            return null;
        }
        long leftFactor = LongCodec.powerOfTen(Math.max(0, shift));
        long rightFactor = LongCodec.powerOfTen(Math.max(0, -shift));
        if (left.magnitude() * leftFactor >= LongCodec.SAFE_MAGNITUDE
                || right.magnitude() * rightFactor >= denominatorLimit) {
            return null;
        }
        boolean[] nulls = buffer.eitherNull(left.nulls(), right.nulls(), count);
        long[] dividends = left.values();
        long[] divisors = right.values();
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            if (nulls == null || !nulls[row]) {
                if (divisors[row] == 0) {
                    return null;
                }
                result[row] = divideHalfUp(dividends[row] * leftFactor, divisors[row] * rightFactor);
            }
        }
        long[] bounds = LongLoops.bounds(result, nulls, count);
        LongVector rounded = new LongVector(codec, result, nulls, null, bounds[0], bounds[1]);
        return rounded.fitsPrecision(precision) ? rounded : null;
    }

    private static long divideHalfUp(long numerator, long denominator) {
        long magnitude = (Math.abs(numerator) + Math.abs(denominator) / 2) / Math.abs(denominator);
        return (numerator ^ denominator) < 0 ? -magnitude : magnitude;
    }

    /** With a negative or a varying number of digits, the result's scale is not the one rounded to. */
    private static boolean roundsToOwnScale(Call call) {
        if (!call.is(Operation.OTHER) || !ROUND.contains(call.template())) {
            return false;
        }
        return call.arguments().size() == 1
                || (call.argument(1) instanceof Literal digits
                        && !call.varyingInH2().contains(1)
                        && Long.valueOf(call.type().scale()).equals(digits.value()));
    }

    /** A parameter's value may give the quotient another scale than its type has. */
    private static boolean isExactQuotient(Call call) {
        return call.is(Operation.DIVIDE)
                && call.arguments().stream()
                        .allMatch(operand ->
                                operand.type().kind().isExactNumber() && !(operand instanceof BoundParameter));
    }
}
