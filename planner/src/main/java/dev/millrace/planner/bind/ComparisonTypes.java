package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;

/** Finds the conversions that H2 makes inside a comparison, where they can be made before it. */
final class ComparisonTypes {
    private ComparisonTypes() {}

    /** The type in which H2 compares the two values, where converting to it first is known to change nothing. */
    static Optional<SqlType> of(Scalar left, Scalar right, Host host) {
        TypeKind first = left.type().kind();
        TypeKind second = right.type().kind();
        if (left.type().comparesDirectlyWith(right.type())
                || takesConstant(left.type(), right)
                || isExactDouble(right, first)) {
            return Optional.of(left.type());
        }
        if (takesConstant(right.type(), left) || isExactDouble(left, second)) {
            return Optional.of(right.type());
        }
        if (first.isString() && second.isString()) {
            return Optional.of(first == TypeKind.CHAR ? left.type() : right.type());
        }
        boolean convertible = (first.isNumber() && second.isNumber()) || (isDate(first) && isDate(second));
        return convertible ? Optional.of(host.commonType(left.type(), right.type())) : Optional.empty();
    }

    /**
     * The type in which two columns without a common one can be the key of a join. Text that is no plain integer fails to
     * convert to one. H2 then answers, which rejects or accepts {@code '1.0'} depending on its version and its indexes.
     */
    static Optional<SqlType> ofKeys(SqlType left, SqlType right) {
        if (takesKey(left, right.kind())) {
            return Optional.of(left);
        }
        return takesKey(right, left.kind()) ? Optional.of(right) : Optional.empty();
    }

    private static boolean takesKey(SqlType type, TypeKind given) {
        boolean parsesText = type.kind().isExactNumber()
                || Set.of("ENUM", "VARCHAR_IGNORECASE").contains(type.name());
        return takes(type, given) || (parsesText && given == TypeKind.VARCHAR);
    }

    /** Whether H2 compares by converting the constant to the type. */
    static boolean takesConstant(SqlType type, Scalar constant) {
        return constant instanceof Literal && takes(type, constant.type().kind());
    }

    private static boolean takes(SqlType type, TypeKind given) {
        return switch (type.kind()) {
            case DATE, TIMESTAMP, UUID -> given == TypeKind.VARCHAR;
            case TIMESTAMP_TZ -> given == TypeKind.VARCHAR || isDate(given);
            default -> false;
        };
    }

    private static boolean isDate(TypeKind kind) {
        return kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP;
    }

    /** H2 compares a DOUBLE with a decimal by its printed digits, which is a double comparison if the decimal prints as itself. */
    private static boolean isExactDouble(Scalar scalar, TypeKind other) {
        if (other != TypeKind.DOUBLE
                || !(scalar instanceof Literal literal)
                || !(literal.value() instanceof BigDecimal decimal)) {
            return false;
        }
        double nearest = decimal.doubleValue();
        return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(decimal) == 0;
    }
}
