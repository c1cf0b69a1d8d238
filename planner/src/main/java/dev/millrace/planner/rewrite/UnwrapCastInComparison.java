package dev.millrace.planner.rewrite;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * {@code CAST(int_column AS DOUBLE) > 1.5} becomes {@code int_column > 1}, so that the column's statistics and ranges
 * apply. Likewise for a float, which H2 compares with an exact number as DECFLOAT. It is wrong for a cast that
 * rounds, narrows or changes the order, such as one to VARCHAR.
 */
final class UnwrapCastInComparison {
    private static final int BIGINT_DIGITS = 19;

    private UnwrapCastInComparison() {}

    static Scalar apply(Call comparison, Host host) {
        if (!(comparison.argument(0) instanceof Call cast)
                || !(cast.is(Operation.CAST) || cast.is(Operation.CONVERT))
                || !keepsEveryValue(cast.argument(0).type().kind(), cast.type())
                || !(comparison.argument(1) instanceof Literal literal)
                || !comparison.comparesDirectly()) {
            return comparison;
        }
        Object value = literal.value();
        if (cast.type().kind() == TypeKind.DECFLOAT) {
            return value instanceof BigDecimal || value instanceof Long
                    ? compareFloat(comparison, cast, ValueOrder.decimal(value), host)
                    : comparison;
        }
        if (value == null || (value instanceof Double number && !Double.isFinite(number))) {
            return comparison;
        }
        BigDecimal exact = value instanceof Double number ? new BigDecimal(number) : ValueOrder.decimal(value);
        return compare(comparison.operation(), cast.argument(0), exact);
    }

    private static Scalar compare(Operation comparison, Scalar integer, BigDecimal constant) {
        long largest = integer.type().kind().largestInteger();
        if (constant.compareTo(BigDecimal.valueOf(largest)) > 0
                || constant.compareTo(BigDecimal.valueOf(~largest)) < 0) {
            return unlessNull(integer, comparison.holdsFor(-constant.signum()));
        }
        BigDecimal floor = constant.setScale(0, RoundingMode.FLOOR);
        Literal bound = new Literal(floor.longValueExact(), integer.type());
        if (floor.compareTo(constant) == 0) {
            return Predicates.compare(comparison, integer, bound);
        }
        return compareBeside(comparison, integer, bound, true);
    }

    /** A float is cast by its printed digits. Those of all floats but the nearest lie on their own side of the constant. */
    private static Scalar compareFloat(Call comparison, Call cast, BigDecimal constant, Host host) {
        Scalar operand = cast.argument(0);
        double nearest = operand.type().kind() == TypeKind.REAL
                ? Float.parseFloat(constant.toString())
                : Double.parseDouble(constant.toString());
        Literal bound = new Literal(nearest + 0.0, operand.type());
        if (!Double.isFinite(nearest)
                || !(host.convert(bound.value(), operand.type(), cast.type()) instanceof BigDecimal printed)) {
            return comparison;
        }
        int sign = printed.compareTo(constant);
        return sign == 0
                ? Predicates.compare(comparison.operation(), operand, bound)
                : compareBeside(comparison.operation(), operand, bound, sign < 0);
    }

    /** For a constant that lies between the bound and its neighbour. */
    private static Scalar compareBeside(Operation comparison, Scalar operand, Literal bound, boolean boundIsBelow) {
        return switch (comparison) {
            case LESS, LESS_OR_EQUAL ->
                Predicates.compare(boundIsBelow ? Operation.LESS_OR_EQUAL : Operation.LESS, operand, bound);
            case GREATER, GREATER_OR_EQUAL ->
                Predicates.compare(boundIsBelow ? Operation.GREATER : Operation.GREATER_OR_EQUAL, operand, bound);
            default -> unlessNull(operand, comparison == Operation.NOT_EQUAL);
        };
    }

    private static Scalar unlessNull(Scalar value, boolean result) {
        Scalar falseUnlessNull = Predicates.and(Predicates.isNull(value), Literal.UNKNOWN);
        return result ? Predicates.not(falseUnlessNull) : falseUnlessNull;
    }

    private static boolean keepsEveryValue(TypeKind from, SqlType to) {
        if (!from.isInteger()) {
            return (from == TypeKind.REAL || from == TypeKind.DOUBLE)
                    && to.kind() == TypeKind.DECFLOAT
                    && to.precision() >= BIGINT_DIGITS;
        }
        return switch (to.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT -> to.kind().compareTo(from) >= 0;
            case NUMERIC -> to.precision() - to.scale() >= BIGINT_DIGITS;
            case REAL -> from.compareTo(TypeKind.SMALLINT) <= 0;
            case DOUBLE -> from != TypeKind.BIGINT;
            default -> false;
        };
    }
}
