package dev.millrace.executor.vector;

import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the values of one kind as longs whose order is the values' order, so that one set of loops compares, hashes
 * and sorts them all. There is one instance per kind and scale.
 */
public final class LongCodec {
    /** The most decimal digits that always fit in a long. */
    public static final int MAX_DIGITS = 18;

    /** Magnitudes are worked out as doubles. One below this fits in a long, whatever their rounding. */
    public static final double SAFE_MAGNITUDE = 0x1p62;

    public static final LongCodec BOOLEAN = new LongCodec(TypeKind.BOOLEAN, 0);
    public static final LongCodec INTEGER = new LongCodec(TypeKind.BIGINT, 0);
    public static final LongCodec DOUBLE = new LongCodec(TypeKind.DOUBLE, 0);
    /** Year, month and day in bit fields, as in H2. */
    public static final LongCodec DATE = new LongCodec(TypeKind.DATE, 0);
    /** Nanoseconds since 1970, which covers the years 1678 to 2261. */
    public static final LongCodec TIMESTAMP = new LongCodec(TypeKind.TIMESTAMP, 0);

    public static final int YEAR_SHIFT = 9;
    public static final int MONTH_SHIFT = 5;
    public static final long NANOS_PER_DAY = 86_400_000_000_000L;

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final List<LongCodec> DECIMALS = IntStream.rangeClosed(0, MAX_DIGITS)
            .mapToObj(scale -> new LongCodec(TypeKind.NUMERIC, scale))
            .toList();
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();

    private final TypeKind kind;
    private final int scale;

    private LongCodec(TypeKind kind, int scale) {
        this.kind = kind;
        this.scale = scale;
    }

    /** The codec for a type's values at its declared scale; null if they are always objects. */
    public static @Nullable LongCodec of(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> BOOLEAN;
            case TINYINT, SMALLINT, INTEGER, BIGINT -> INTEGER;
            case NUMERIC -> decimal(type.scale());
            case REAL, DOUBLE -> DOUBLE;
            case DATE -> DATE;
            case TIMESTAMP -> TIMESTAMP;
            default -> null;
        };
    }

    /** Decimals as their unscaled values; null if the scale is too large. */
    public static @Nullable LongCodec decimal(int scale) {
        return scale >= 0 && scale <= MAX_DIGITS ? DECIMALS.get(scale) : null;
    }

    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** Flips the bits of negative numbers, so that signed comparison gives H2's order, with NaN on top. */
    public static long fromDouble(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    public static double toDouble(long encoded) {
        return Double.longBitsToDouble(encoded ^ ((encoded >> 63) >>> 1));
    }

    public static long fromDate(LocalDate date) {
        return ((long) date.getYear() << YEAR_SHIFT) | (date.getMonthValue() << MONTH_SHIFT) | date.getDayOfMonth();
    }

    public static LocalDate toDate(long encoded) {
        return LocalDate.of((int) (encoded >> YEAR_SHIFT), (int) (encoded >> MONTH_SHIFT) & 15, (int) encoded & 31);
    }

    public int scale() {
        return scale;
    }

    public boolean isDecimal() {
        return kind == TypeKind.NUMERIC;
    }

    /** Whether it is for integers or decimals, which differ only in scale and in the class that they decode to. */
    public boolean isExact() {
        return kind.isExactNumber();
    }

    /** Whether {@link #encode} keeps the value exactly, apart from a decimal's own scale. */
    public boolean fits(Object value) {
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.getYear() > 1677 && timestamp.getYear() < 2262;
        }
        if (!isExact() || (scale == 0 && value instanceof Long)) {
            return true;
        }
        BigDecimal decimal = ValueOrder.decimal(value);
        if (decimal.scale() <= scale && decimal.precision() - decimal.scale() <= MAX_DIGITS - scale) {
            return true;
        }
        BigDecimal unscaled = decimal.stripTrailingZeros().scaleByPowerOfTen(scale);
        return unscaled.signum() == 0
                || (unscaled.scale() <= 0
                        && unscaled.precision() - unscaled.scale() <= MAX_DIGITS + 1
                        && unscaled.toBigInteger().bitLength() < Long.SIZE);
    }

    /** Encodes a value that {@link #fits}. */
    public long encode(Object value) {
        return switch (kind) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case DOUBLE -> fromDouble((Double) value);
            case DATE -> fromDate((LocalDate) value);
            case TIMESTAMP ->
                ((LocalDateTime) value).toLocalDate().toEpochDay() * NANOS_PER_DAY
                        + ((LocalDateTime) value).toLocalTime().toNanoOfDay();
            default ->
                value instanceof Long integer
                        ? integer * POWERS_OF_TEN[scale]
                        : ((BigDecimal) value).scaleByPowerOfTen(scale).longValue();
        };
    }

    public Object decode(long encoded) {
        return switch (kind) {
            case BOOLEAN -> encoded != 0;
            case DOUBLE -> toDouble(encoded);
            case DATE -> toDate(encoded);
            case NUMERIC -> BigDecimal.valueOf(encoded, scale);
            case TIMESTAMP ->
                LocalDateTime.ofEpochSecond(
                        Math.floorDiv(encoded, NANOS_PER_SECOND),
                        (int) Math.floorMod(encoded, NANOS_PER_SECOND),
                        ZoneOffset.UTC);
            default -> encoded;
        };
    }
}
