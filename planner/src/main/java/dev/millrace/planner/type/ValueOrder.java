package dev.millrace.planner.type;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Comparator;
import java.util.Objects;
import java.util.UUID;

/** H2's order and equality for the values that are plain Java objects. No argument may be null. */
public final class ValueOrder {
    private ValueOrder() {}

    /** The order of a kind, which also serves every kind that compares directly with it. */
    public static Comparator<Object> of(TypeKind kind) {
        return switch (kind) {
            case NULL, BOOLEAN -> Comparator.comparing(value -> (Boolean) value);
            case TINYINT, SMALLINT, INTEGER, BIGINT, NUMERIC -> ValueOrder::compareExact;
            case REAL, DOUBLE -> Comparator.comparing(value -> (Double) value);
            case DECFLOAT -> ValueOrder::compareDecfloat;
            case CHAR -> Comparator.comparing(value -> withoutPadding((String) value));
            case VARCHAR -> (left, right) -> ((String) left).compareTo((String) right);
            case DATE -> (left, right) -> ((LocalDate) left).compareTo((LocalDate) right);
            case TIMESTAMP -> (left, right) -> ((LocalDateTime) left).compareTo((LocalDateTime) right);
            case TIMESTAMP_TZ ->
                (left, right) -> OffsetDateTime.timeLineOrder().compare((OffsetDateTime) left, (OffsetDateTime) right);
            case TIME -> (left, right) -> ((LocalTime) left).compareTo((LocalTime) right);
            case TIME_TZ -> Comparator.comparingLong(value -> nanosInUtc((OffsetTime) value));
            case UUID -> (left, right) -> compareUnsigned((UUID) left, (UUID) right);
            case OPAQUE, UNSUPPORTED -> throw new IllegalArgumentException("only H2 can order " + kind + " values");
        };
    }

    /** An object that equals the result for another value exactly when H2 finds the two values equal. */
    public static Object canonical(TypeKind kind, Object value) {
        return switch (kind) {
            case CHAR -> withoutPadding((String) value);
            case TIMESTAMP_TZ -> ((OffsetDateTime) value).toInstant();
            case TIME_TZ -> nanosInUtc((OffsetTime) value);
            case OPAQUE ->
                value instanceof OpaqueValue opaque ? Objects.requireNonNullElse(opaque.key(), value) : value;
            default -> kind.isExactNumber() ? decimal(value).stripTrailingZeros() : value;
        };
    }

    /** The time since midnight in UTC. It does not wrap around, so it may be negative or more than a day. */
    public static long nanosInUtc(OffsetTime time) {
        return time.toLocalTime().toNanoOfDay() - time.getOffset().getTotalSeconds() * 1_000_000_000L;
    }

    /** An integer or NUMERIC value as a decimal. */
    public static BigDecimal decimal(Object exactNumber) {
        return exactNumber instanceof Long integer ? BigDecimal.valueOf(integer) : (BigDecimal) exactNumber;
    }

    private static int compareUnsigned(UUID left, UUID right) {
        int sign = Long.compareUnsigned(left.getMostSignificantBits(), right.getMostSignificantBits());
        return sign != 0 ? sign : Long.compareUnsigned(left.getLeastSignificantBits(), right.getLeastSignificantBits());
    }

    private static int compareExact(Object left, Object right) {
        if (left instanceof Long first && right instanceof Long second) {
            return Long.compare(first, second);
        }
        return decimal(left).compareTo(decimal(right));
    }

    private static int compareDecfloat(Object left, Object right) {
        if (left instanceof BigDecimal first && right instanceof BigDecimal second) {
            return first.compareTo(second);
        }
        return Double.compare(left instanceof Double first ? first : 0, right instanceof Double second ? second : 0);
    }

    private static String withoutPadding(String value) {
        return value.substring(0, lengthWithoutPadding(value));
    }

    /** The length of a CHAR as comparisons see it. */
    public static int lengthWithoutPadding(String value) {
        int length = value.length();
        while (length > 0 && value.charAt(length - 1) == ' ') {
            length--;
        }
        return length;
    }
}
