package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Arithmetic on NUMERIC and DECFLOAT values that do not fit in longs. */
record DecimalArithmetic(Operation operation, SqlType type, CancelToken token) implements Kernel {
    /** Far below the limits at which H2 raises an error. */
    private static final int LARGEST_SCALE = 1000;

    private static final int MOST_DIGITS = 2000;

    static @Nullable Kernel of(CallSite site) {
        Call call = site.call();
        boolean applies = call.is(Operation.DIVIDE)
                ? DecimalDivision.appliesTo(site)
                : site.resultKind() == TypeKind.NUMERIC
                        ? site.allArguments(TypeKind::isExactNumber)
                        : site.resultKind() == TypeKind.DECFLOAT && site.allArguments(kind -> kind != TypeKind.REAL);
        return applies ? new DecimalArithmetic(call.operation(), call.type(), site.token()) : null;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        @Nullable Object[] result = buffer.objects(count);
        long bytes = 0;
        for (int row = 0; row < count; row++) {
            token.checkAt(row);
            if (arguments[0].isNull(row) || arguments[1].isNull(row)) {
                continue;
            }
            BigDecimal left = operand(arguments[0].get(row));
            BigDecimal right = operand(arguments[1].get(row));
            if (left == null || right == null || (operation == Operation.DIVIDE && right.signum() == 0)) {
                return null;
            }
            BigDecimal value = switch (operation) {
                case ADD -> left.add(right);
                case SUBTRACT -> left.subtract(right);
                case MULTIPLY -> left.multiply(right);
                default -> left.divide(right, type.scale(), RoundingMode.HALF_DOWN);
            };
            result[row] = type.kind() == TypeKind.DECFLOAT ? value.stripTrailingZeros() : value;
            bytes += ObjectVector.sizeOf(result[row]);
            buffer.holdValues(bytes);
        }
        return buffer.encode(type, result, count);
    }

    /** Null for a value that is left to H2. */
    private static @Nullable BigDecimal operand(@Nullable Object value) {
        if (value instanceof Double number) {
            return Double.isFinite(number) ? BigDecimal.valueOf(number) : null;
        }
        BigDecimal decimal = ValueOrder.decimal(requireNonNull(value));
        return Math.abs(decimal.scale()) <= LARGEST_SCALE && decimal.precision() <= MOST_DIGITS ? decimal : null;
    }
}
