package dev.millrace.executor.aggregate;

import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Gives an exact sum the type and rounding that SUM and AVG have in H2. */
public final class DecimalResults {
    private DecimalResults() {}

    /** An integer, decimal or boolean as what it adds to a sum. */
    public static @Nullable BigDecimal summand(@Nullable Object value) {
        if (value instanceof Boolean bit) {
            return bit ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return value == null ? null : ValueOrder.decimal(value);
    }

    public static Object sum(BigDecimal sum, SqlType type) {
        return switch (type.kind()) {
            case BIGINT -> sum.longValueExact();
            case DECFLOAT -> sum.stripTrailingZeros();
            default -> sum;
        };
    }

    public static Object average(BigDecimal sum, long count, SqlType type) {
        if (type.kind() == TypeKind.DOUBLE) {
            return sum.doubleValue() / count;
        }
        BigDecimal divisor = BigDecimal.valueOf(count);
        if (type.kind() == TypeKind.NUMERIC) {
            return sum.divide(divisor, type.scale(), RoundingMode.HALF_DOWN);
        }
        // H2 rounds twice: down at a scale estimated from the operands' magnitudes, then up to the precision.
        int digits = (int) type.precision();
        int integerDigits = sum.precision() - sum.scale() - divisor.precision();
        return sum.divide(divisor, digits - integerDigits, RoundingMode.HALF_DOWN)
                .round(new MathContext(digits, RoundingMode.HALF_UP))
                .stripTrailingZeros();
    }
}
