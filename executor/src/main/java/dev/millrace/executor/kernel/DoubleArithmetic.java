package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import org.jspecify.annotations.Nullable;

/** Arithmetic with a DOUBLE result, on doubles and integers. */
final class DoubleArithmetic implements Kernel {
    private final Operation operation;

    DoubleArithmetic(Operation operation) {
        this.operation = operation;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector left)
                || !(arguments[arguments.length - 1] instanceof LongVector right)) {
            return null;
        }
        boolean[] nulls = buffer.eitherNull(left.nulls(), right.nulls(), count);
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            double first = value(left, row);
            double second = value(right, row);
            if (operation == Operation.DIVIDE && second == 0 && (nulls == null || !nulls[row])) {
                return null;
            }
            result[row] = LongCodec.fromDouble(
                    switch (operation) {
                        case ADD -> first + second;
                        case SUBTRACT -> first - second;
                        case MULTIPLY -> first * second;
                        case DIVIDE -> first / second;
                        default -> -first;
                    });
        }
        return new LongVector(LongCodec.DOUBLE, result, nulls, null, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private static double value(LongVector vector, int row) {
        return vector.codec() == LongCodec.DOUBLE
                ? LongCodec.toDouble(vector.values()[row])
                : (double) vector.values()[row];
    }
}
