package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.StandInVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.executor.vector.WideVector;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic between a double and a decimal, such as {@code price * 1.19}. H2 computes it exactly, from the digits that the double
 * prints as, and gives a DECFLOAT. Here that is arithmetic on scaled integers.
 */
final class DecfloatArithmetic implements Kernel {
    private final List<Kernel> exact;
    private final PrintedDoubles[] printed;

    private DecfloatArithmetic(CallSite site, Operation operation) {
        this.exact = List.of(new ExactArithmetic(operation, TypeKind.NUMERIC), new WideArithmetic(operation));
        this.printed = new PrintedDoubles[] {site.printedDoubles(), site.printedDoubles()};
    }

    static @Nullable Kernel of(CallSite site) {
        return appliesTo(site) ? new DecfloatArithmetic(site, site.call().operation()) : null;
    }

    /** By a constant such as 100.0, whose reciprocal ends. The product is the quotient, unless H2 would have to round that. */
    static @Nullable Kernel division(CallSite site) {
        if (!appliesTo(site) || site.hasParameter() || !site.kind(1).isExactNumber() || site.constant(1) == null) {
            return null;
        }
        BigDecimal reciprocal;
        try {
            reciprocal = BigDecimal.ONE.divide(ValueOrder.decimal(requireNonNull(site.constant(1))));
        } catch (ArithmeticException endless) {
            return null;
        }
        Kernel product = new DecfloatArithmetic(site, Operation.MULTIPLY);
        BigDecimal factor = reciprocal.setScale(Math.max(0, reciprocal.scale()), RoundingMode.UNNECESSARY);
        VectorBuffer factors = new VectorBuffer(site.memory());
        return (arguments, count, buffer) -> {
            Vector[] operands = {
                arguments[0], factors.repeat(SqlType.numeric(factor.precision(), factor.scale()), factor, count)
            };
            return product.apply(operands, count, buffer) instanceof StandInVector result
                            && result.numbers() instanceof LongVector longs
                            && longs.fitsPrecision(site.call().type().precision() - 1)
                    ? result
                    : null;
        };
    }

    /** H2's implicit conversion, as for a comparison. */
    static @Nullable Kernel conversion(CallSite site) {
        if (!appliesTo(site) || !site.call().is(Operation.CONVERT)) {
            return null;
        }
        PrintedDoubles printed = site.printedDoubles();
        return (arguments, count, buffer) -> StandInVector.decfloats(decimals(arguments[0], printed, count));
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        Vector left = decimals(arguments[0], printed[0], count);
        Vector right = left == null ? null : decimals(arguments[1], printed[1], count);
        Vector result = null;
        for (int index = 0; left != null && right != null && result == null && index < exact.size(); index++) {
            result = exact.get(index).apply(new Vector[] {left, right}, count, buffer);
        }
        return StandInVector.decfloats(result);
    }

    private static boolean appliesTo(CallSite site) {
        return site.resultKind() == TypeKind.DECFLOAT && site.allArguments(kind -> kind != TypeKind.REAL);
    }

    /** Without their own scales, which a DECFLOAT does not keep. */
    private static @Nullable Vector decimals(Vector values, PrintedDoubles printed, int count) {
        Vector numbers = StandInVector.unwrap(values);
        if (!(numbers instanceof LongVector longs)) {
            return numbers instanceof WideVector ? numbers : null;
        }
        if (longs.codec() == LongCodec.DOUBLE) {
            return printed.encoded(longs, count, null);
        }
        LongCodec codec = requireNonNull(LongCodec.decimal(longs.codec().scale()));
        return new LongVector(codec, longs.values(), longs.nulls(), null, longs.min(), longs.max());
    }
}
