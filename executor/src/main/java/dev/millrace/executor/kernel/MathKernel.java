package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function from doubles to a DOUBLE.
 *
 * @param lowest H2 may reject a first argument below this, or above {@code highest}
 */
record MathKernel(DoubleBinaryOperator function, double lowest, double highest) implements Kernel {
    static KernelForm.Factory total(DoubleUnaryOperator function) {
        return within(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, function);
    }

    static KernelForm.Factory within(double lowest, double highest, DoubleUnaryOperator function) {
        return new MathKernel((value, same) -> function.applyAsDouble(value), lowest, highest)::forCall;
    }

    static KernelForm.Factory binary(DoubleBinaryOperator function) {
        return new MathKernel(function, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY)::forCall;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        LongVector left = Doubles.readable(arguments[0]);
        LongVector right = Doubles.readable(arguments[arguments.length - 1]);
        if (left == null || right == null) {
            return null;
        }
        boolean[] nulls = buffer.eitherNull(left.nulls(), right.nulls(), count);
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            if (nulls == null || !nulls[row]) {
                double first = Doubles.value(left, row);
                if (first < lowest || first > highest) {
                    return null;
                }
                result[row] = LongCodec.fromDouble(function.applyAsDouble(first, Doubles.value(right, row)));
            }
        }
        return LongLoops.bounded(LongCodec.DOUBLE, result, nulls, count);
    }

    private @Nullable Kernel forCall(CallSite site) {
        return site.resultKind() == TypeKind.DOUBLE && site.readsAsDoubles() ? this : null;
    }
}
