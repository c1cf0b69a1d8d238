package dev.millrace.executor.kernel;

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
        // The right operands follow the left ones, which the results replace.
        double[] values = Doubles.read(right, count, Doubles.read(left, count, buffer.doubles(2 * count), 0), count);
        for (int row = 0; operation == Operation.DIVIDE && row < count; row++) {
            if (values[count + row] == 0 && (nulls == null || !nulls[row])) {
                return null;
            }
        }
        switch (operation) {
            case ADD -> add(values, 1, count);
            case SUBTRACT -> add(values, -1, count);
            case MULTIPLY -> multiply(values, count);
            case DIVIDE -> divide(values, count);
            default -> negate(values, count);
        }
        return Doubles.encode(values, real, nulls, count, buffer);
    }

    private static void add(double[] values, double sign, int count) {
        for (int row = 0; row < count; row++) {
            values[row] += sign * values[count + row];
        }
    }

    private static void multiply(double[] values, int count) {
        for (int row = 0; row < count; row++) {
            values[row] *= values[count + row];
        }
    }

    private static void divide(double[] values, int count) {
        for (int row = 0; row < count; row++) {
            values[row] /= values[count + row];
        }
    }

    private static void negate(double[] values, int count) {
        for (int row = 0; row < count; row++) {
            values[row] = -values[row];
        }
    }
}
