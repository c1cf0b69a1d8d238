package dev.millrace.executor.vector;

import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes values as 128-bit signed numbers whose order is the values' order: UUIDs, and decimals that are too long for a
 * {@link LongCodec}. There is one instance for UUIDs and one per scale.
 */
public final class WideCodec {
    public static final WideCodec UUID = new WideCodec(-1);

    private static final int MAX_SCALE = 38;
    private static final int BITS = 2 * Long.SIZE;
    private static final List<WideCodec> DECIMALS =
            IntStream.rangeClosed(0, MAX_SCALE).mapToObj(WideCodec::new).toList();

    private final int scale;

    private WideCodec(int scale) {
        this.scale = scale;
    }

    /** The codec for a type's values at its declared scale; null if it has none. */
    public static @Nullable WideCodec of(SqlType type) {
        if (type.kind() == TypeKind.NUMERIC) {
            return decimal(type.scale());
        }
        return type.kind() == TypeKind.UUID ? UUID : null;
    }

    /** Null if the scale is too large. */
    public static @Nullable WideCodec decimal(int scale) {
        return scale >= 0 && scale <= MAX_SCALE ? DECIMALS.get(scale) : null;
    }

    /** 1 if the sum of two lower halves carries into the upper half, and else 0. */
    public static long carry(long left, long right) {
        return ((left & right) | ((left | right) & ~(left + right))) >>> (Long.SIZE - 1);
    }

    /** About the number with these halves. */
    public static double approximate(long high, long low) {
        return ((double) high + (double) (low >>> (Long.SIZE - 1))) * 0x1p64 + (double) low;
    }

    public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        return leftHigh != rightHigh ? Long.compare(leftHigh, rightHigh) : Long.compareUnsigned(leftLow, rightLow);
    }

    /** Of a codec for decimals. */
    public int scale() {
        return scale;
    }

    /** Writes a value's halves at a position; false if it has another scale or too many digits. */
    public boolean encode(Object value, long[] highs, long[] lows, int position) {
        if (value instanceof UUID uuid) {
            highs[position] = uuid.getMostSignificantBits() ^ Long.MIN_VALUE;
            lows[position] = uuid.getLeastSignificantBits();
            return true;
        }
        if (!(value instanceof BigDecimal decimal) || decimal.scale() != scale) {
            return false;
        }
        BigInteger unscaled = decimal.unscaledValue();
        highs[position] = unscaled.shiftRight(Long.SIZE).longValue();
        lows[position] = unscaled.longValue();
        return unscaled.bitLength() < BITS;
    }

    public Object decode(long high, long low) {
        if (this == UUID) {
            return new UUID(high ^ Long.MIN_VALUE, low);
        }
        if (high == low >> (Long.SIZE - 1)) {
            return BigDecimal.valueOf(low, scale);
        }
        return new BigDecimal(
                new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(high)
                        .putLong(low)
                        .array()),
                scale);
    }
}
