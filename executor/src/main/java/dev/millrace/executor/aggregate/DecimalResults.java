package dev.millrace.executor.aggregate;

import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.UnsupportedQueryException;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Gives an exact sum the type and rounding that SUM and AVG have in H2. */
public final class DecimalResults {
    private DecimalResults() {}

    /** A value as what it adds to a sum: a BigDecimal, or a Double for NaN and the infinities. */
    public static @Nullable Object summand(@Nullable Object value) {
        if (value instanceof Boolean bit) {
            return bit ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return value == null || value instanceof Double ? value : ValueOrder.decimal(value);
    }

    /** The sum of two summands. */
    public static Object add(Object first, Object second) {
        if (first instanceof BigDecimal left && second instanceof BigDecimal right) {
            return left.add(right);
        }
        return (first instanceof Double left ? left : 0) + (second instanceof Double right ? right : 0);
    }

    /** A long plus so many times 2 to the power of 64. */
    static BigInteger withCarry(long sum, long carry) {
        return BigInteger.valueOf(carry).shiftLeft(Long.SIZE).add(BigInteger.valueOf(sum));
    }

    /** The result of SUM, given the sum of the summands, or null if there were none. */
    public static @Nullable Object sum(@Nullable Object total, SqlType type) {
        if (!(total instanceof BigDecimal sum)) {
            return total;
        }
        return switch (type.kind()) {
            case BIGINT -> sum.longValueExact();
            case DECFLOAT -> sum.stripTrailingZeros();
            default -> sum;
        };
    }

    /** The same for AVG. */
    public static @Nullable Object average(@Nullable Object total, long count, SqlType type) {
        if (total instanceof Double) {
            throw new UnsupportedQueryException("an average over NaN or infinity, which H2 rejects");
        }
        if (!(total instanceof BigDecimal sum)) {
            return null;
        }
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
        // A quotient that ends does so within this scale, and stripping 100,000 zeros from it would take seconds.
        int exactScale = sum.scale() + Long.SIZE;
        if (digits - integerDigits > exactScale + Long.SIZE) {
            BigDecimal quotient = sum.divide(divisor, exactScale, RoundingMode.DOWN);
            if (quotient.multiply(divisor).compareTo(sum) == 0) {
                return quotient.stripTrailingZeros();
            }
        }
        return sum.divide(divisor, digits - integerDigits, RoundingMode.HALF_DOWN)
                .round(new MathContext(digits, RoundingMode.HALF_UP))
                .stripTrailingZeros();
    }
}
