package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Arithmetic with a DOUBLE or REAL result. A double has enough digits for a REAL result to be rounded as if only once. */
final class DoubleArithmetic implements Kernel {
    private final Operation operation;
    private final boolean real;

    private DoubleArithmetic(Operation operation, boolean real) {
        this.operation = operation;
        this.real = real;
    }

    static @Nullable Kernel of(CallSite site) {
        boolean real = site.resultKind() == TypeKind.REAL;
        boolean applies = real
                ? site.allArguments(
                        kind -> kind == TypeKind.REAL || kind == TypeKind.TINYINT || kind == TypeKind.SMALLINT)
                : site.resultKind() == TypeKind.DOUBLE && site.readsAsDoubles();
        return applies ? new DoubleArithmetic(site.call().operation(), real) : null;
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
            double first = Doubles.value(left, row);
            double second = Doubles.value(right, row);
            if (operation == Operation.DIVIDE && second == 0 && (nulls == null || !nulls[row])) {
                return null;
            }
            double value = switch (operation) {
                case ADD -> first + second;
                case SUBTRACT -> first - second;
                case MULTIPLY -> first * second;
                case DIVIDE -> first / second;
                default -> -first;
            };
            result[row] = LongCodec.fromDouble(real ? (float) value : value);
        }
        return new LongVector(LongCodec.DOUBLE, result, nulls, null, Long.MIN_VALUE, Long.MAX_VALUE);
    }
}
