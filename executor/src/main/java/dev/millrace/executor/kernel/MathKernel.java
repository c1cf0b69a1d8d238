package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** A function from one or two doubles to a DOUBLE. Where it gives NaN, H2 may raise an error, and so is left the batch. */
record MathKernel(DoubleBinaryOperator function) implements Kernel {
    /** @param function ignores its second argument if the call has none */
    static KernelForm.Factory of(DoubleBinaryOperator function) {
        return site -> site.resultKind() == TypeKind.DOUBLE && site.readsAsDoubles() ? new MathKernel(function) : null;
    }

    /** The mode decides on the base of LOG with one argument, and on the order of two. */
    static @Nullable Kernel logarithm(CallSite site) {
        List<Scalar> sample =
                List.<Scalar>of(Literal.bigint(10), Literal.bigint(100)).subList(0, site.arity());
        if (!(site.trial(sample, SqlType.DOUBLE) instanceof Double result)) {
            return null;
        }
        DoubleBinaryOperator function;
        if (site.arity() == 1) {
            double base = result == 1 ? 10 : Math.E;
            function = (value, none) -> logarithm(base, value);
        } else {
            function = result == 2 ? MathKernel::logarithm : (value, base) -> logarithm(base, value);
        }
        return of(function).create(site);
    }

    static double logarithm(double base, double value) {
        if (!(value > 0 && base > 0 && base != 1)) {
            return Double.NaN;
        }
        return base == Math.E ? Math.log(value) : base == 10 ? Math.log10(value) : Math.log(value) / Math.log(base);
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        LongVector left = Doubles.readable(arguments[0]);
        LongVector right = Doubles.readable(arguments[arguments.length - 1]);
        if (left == null || right == null) {
            return null;
        }
        boolean[] nulls = buffer.eitherNull(left.nulls(), right.nulls(), count);
        double[] values = Doubles.read(left, count, buffer.doubles(2 * count), 0);
        if (arguments.length > 1) {
            Doubles.read(right, count, values, count);
        }
        for (int row = 0; row < count; row++) {
            if (nulls == null || !nulls[row]) {
                values[row] = function.applyAsDouble(values[row], values[count + row]);
                if (Double.isNaN(values[row])) {
                    return null;
                }
            }
        }
        return Doubles.encode(values, false, nulls, count, buffer);
    }
}
