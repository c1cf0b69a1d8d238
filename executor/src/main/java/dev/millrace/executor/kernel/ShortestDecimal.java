package dev.millrace.executor.kernel;

import java.util.stream.LongStream;

/**
 * Finds the digits that a double prints as, in integer arithmetic: of the decimals that round to it, the shortest, and of
 * those the nearest. It declines where Java versions print differently, and outside the everyday range.
 */
public final class ShortestDecimal {
    public static final int MAX_SCALE = 20;

    private static final double SMALLEST = 1e-4;
    private static final double LIMIT = 1e15;
    private static final int DIGITS = 17;
    private static final long ABOVE_DIGITS = 100_000_000_000_000_000L;
    private static final int FRACTION_BITS = 52;
    private static final long LEADING_BIT = 1L << FRACTION_BITS;
    /** The logarithm of 2, in units of 2 to the power of -18. */
    private static final int LOG10_OF_2 = 78_913;
    /** From this scale on, the long arithmetic with which Java 17 prints can overflow at the last digit. */
    private static final int FRAGILE_SCALE = 18;

    private static final long[] POWERS_OF_FIVE =
            LongStream.iterate(1, power -> power * 5).limit(MAX_SCALE + 2).toArray();

    private long unscaled;
    private int scale;

    /** Of the last value that was found. It has at most 18 digits. */
    public long unscaled() {
        return unscaled;
    }

    /** From 2 to {@link #MAX_SCALE}. */
    public int scale() {
        return scale;
    }

    /** Whether it has found the digits. */
    public boolean find(double value) {
        double magnitude = Math.abs(value);
        if (value == 0) {
            unscaled = 0;
            scale = MAX_SCALE;
            return true;
        }
        if (!(magnitude >= SMALLEST && magnitude < LIMIT)) {
            return false;
        }
        long significand = (Double.doubleToRawLongBits(magnitude) & (LEADING_BIT - 1)) | LEADING_BIT;
        int exponent = Math.getExponent(magnitude);
        scale = DIGITS - 1 - ((exponent * LOG10_OF_2) >> 18);
        scale -= (int) isBelow(ABOVE_DIGITS - 1, scaled(significand, exponent));
        long digits = round(significand, exponent);
        unscaled = value < 0 ? -digits : digits;
        return digits > 0;
    }

    /** The value times ten to the power of the scale, without its fraction. */
    private long scaled(long significand, int exponent) {
        int shift = FRACTION_BITS - exponent - scale;
        long factor = POWERS_OF_FIVE[scale];
        return (Math.multiplyHigh(significand, factor) << (Long.SIZE - shift)) | ((significand * factor) >>> shift);
    }

    /** Tries 15 digits, which covers all fewer, then 16 and 17; 0 if the result is not certain. */
    private long round(long significand, int exponent) {
        long whole = scaled(significand, exponent);
        // Distances count in a unit that makes half the gap between two doubles an odd integer, so none equals it.
        int unitBits = FRACTION_BITS - exponent - scale + 1;
        long halfGap = POWERS_OF_FIVE[scale];
        long fraction = (2 * significand * halfGap) & ((1L << unitBits) - 1);
        // Which length suffices cannot be predicted, so it is chosen without a branch.
        long lastTwo = whole % 100;
        long lastOne = (int) lastTwo % 10;
        long fifteen = reaches((lastTwo << unitBits) + fraction, 100L << unitBits, halfGap);
        long sixteen = fifteen | reaches((lastOne << unitBits) + fraction, 10L << unitBits, halfGap);
        long step = 1 + (-sixteen & 9) + (-fifteen & 90);
        long dropped = (-sixteen & lastOne) + (-fifteen & (lastTwo - lastOne));
        long width = step << unitBits;
        long below = (dropped << unitBits) + fraction;
        // The gap below a power of two is narrower.
        boolean doubtful = reaches(below, width, halfGap) == 0
                || 2 * below == width
                || (significand == LEADING_BIT && below != 0)
                || (scale >= FRAGILE_SCALE && 2 * halfGap > width);
        return doubtful ? 0 : whole - dropped + (-isBelow(width, 2 * below) & step);
    }

    /** 1 if an end of a stretch is nearer than half a gap to a point in it, and else 0. */
    private static long reaches(long point, long width, long halfGap) {
        return isBelow(point, halfGap) | isBelow(width - point, halfGap);
    }

    private static long isBelow(long left, long right) {
        return (left - right) >>> (Long.SIZE - 1);
    }
}
