package dev.millrace.executor.vector;

import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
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

    /** The instant, as for {@link #TIMESTAMP} in UTC. A value's offset is its {@linkplain #ownScale own scale}. */
    public static final LongCodec TIMESTAMP_TZ = new LongCodec(TypeKind.TIMESTAMP_TZ, 0);

    /** Nanoseconds since midnight. */
    public static final LongCodec TIME = new LongCodec(TypeKind.TIME, 0);

    /** The same less the offset, which is kept as for {@link #TIMESTAMP_TZ}. */
    public static final LongCodec TIME_TZ = new LongCodec(TypeKind.TIME_TZ, 0);

    /** Offsets count in quarter hours. */
    public static final long NANOS_PER_OFFSET_UNIT = 900_000_000_000L;

    /** The own scale of a value that must stay an object to keep it. */
    public static final int NO_SCALE = Integer.MIN_VALUE;

    public static final int YEAR_SHIFT = 9;
    public static final int MONTH_SHIFT = 5;
    public static final long NANOS_PER_DAY = 86_400_000_000_000L;

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int SECONDS_PER_OFFSET_UNIT = (int) (NANOS_PER_OFFSET_UNIT / NANOS_PER_SECOND);
    private static final long FIRST_SECOND = LocalDate.of(1678, 1, 1).toEpochSecond(LocalTime.MIN, ZoneOffset.UTC);
    private static final long END_SECOND = LocalDate.of(2262, 1, 1).toEpochSecond(LocalTime.MIN, ZoneOffset.UTC);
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
            case TIMESTAMP_TZ -> TIMESTAMP_TZ;
            case TIME -> TIME;
            case TIME_TZ -> TIME_TZ;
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

    /**
     * What tells a value from equal ones: a decimal's scale, or a zoned value's offset. For all others it is the codec's
     * scale. {@link #NO_SCALE} for an offset that is no whole number of units.
     */
    public int ownScale(Object value) {
        if (!kind.isZoned()) {
            return value instanceof BigDecimal decimal ? decimal.scale() : scale;
        }
        int seconds = (value instanceof OffsetTime time ? time.getOffset() : ((OffsetDateTime) value).getOffset())
                .getTotalSeconds();
        return seconds % SECONDS_PER_OFFSET_UNIT == 0 ? seconds / SECONDS_PER_OFFSET_UNIT : NO_SCALE;
    }

    /** Whether {@link #encode} keeps the value exactly, apart from its {@link #ownScale}. */
    public boolean fits(Object value) {
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.getYear() > 1677 && timestamp.getYear() < 2262;
        }
        if (value instanceof OffsetDateTime zoned) {
            return zoned.toEpochSecond() >= FIRST_SECOND && zoned.toEpochSecond() < END_SECOND;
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
            case TIMESTAMP_TZ ->
                ((OffsetDateTime) value).toEpochSecond() * NANOS_PER_SECOND + ((OffsetDateTime) value).getNano();
            case TIME -> ((LocalTime) value).toNanoOfDay();
            case TIME_TZ -> ValueOrder.nanosInUtc((OffsetTime) value);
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
            case TIMESTAMP -> toTimestamp(encoded, ZoneOffset.UTC);
            case TIME -> LocalTime.ofNanoOfDay(encoded);
            case TIMESTAMP_TZ, TIME_TZ -> decode(encoded, 0);
            default -> encoded;
        };
    }

    /** A decimal or a zoned value with its {@link #ownScale}. */
    public Object decode(long encoded, int ownScale) {
        if (!kind.isZoned()) {
            return BigDecimal.valueOf(encoded / POWERS_OF_TEN[scale - ownScale], ownScale);
        }
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(ownScale * SECONDS_PER_OFFSET_UNIT);
        return kind == TypeKind.TIME_TZ
                ? LocalTime.ofNanoOfDay(encoded + ownScale * NANOS_PER_OFFSET_UNIT)
                        .atOffset(offset)
                : toTimestamp(encoded, offset).atOffset(offset);
    }

    private static LocalDateTime toTimestamp(long nanos, ZoneOffset offset) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(nanos, NANOS_PER_SECOND), (int) Math.floorMod(nanos, NANOS_PER_SECOND), offset);
    }
}
