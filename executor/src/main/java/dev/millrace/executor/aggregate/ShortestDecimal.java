package dev.millrace.executor.aggregate;

import java.util.stream.LongStream;

/**
 * Finds the digits that a double prints as, in integer arithmetic: of the decimals that round to it, the shortest, and of
 * those the nearest. It declines where Java versions print differently, and outside the everyday range.
 */
final class ShortestDecimal {
    static final int MAX_SCALE = 20;

    private static final double SMALLEST = 1e-4;
    private static final double LIMIT = 1e15;
    private static final int DIGITS = 17;
    private static final long ABOVE_DIGITS = 100_000_000_000_000_000L;
    private static final int FRACTION_BITS = 52;
    private static final long LEADING_BIT = 1L << FRACTION_BITS;
    private static final double LOG10_OF_2 = 0.30102999566398120;
    /** From this scale on, the long arithmetic with which Java 17 prints can overflow at the last digit. */
    private static final int FRAGILE_SCALE = 18;

    private static final long[] POWERS_OF_FIVE =
            LongStream.iterate(1, power -> power * 5).limit(MAX_SCALE + 2).toArray();

    private long unscaled;
    private int scale;

    /** Of the last value that was found. It has at most 18 digits. */
    long unscaled() {
        return unscaled;
    }

    /** From 2 to {@link #MAX_SCALE}. */
    int scale() {
        return scale;
    }

    /** Whether it has found the digits. */
    boolean find(double value) {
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
        scale = DIGITS - 1 - (int) Math.floor(exponent * LOG10_OF_2);
        scale -= scaled(significand, exponent) >= ABOVE_DIGITS ? 1 : 0;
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
        for (int step = 100; step > 0; step /= 10) {
            long dropped = step == 100 ? whole % 100 : step == 10 ? whole % 10 : 0;
            long width = (long) step << unitBits;
            long below = (dropped << unitBits) + fraction;
            long above = width - below;
            if (Math.min(below, above) < halfGap) {
                // The gap below a power of two is narrower.
                boolean doubtful = below == above
                        || (significand == LEADING_BIT && below != 0)
                        || (scale >= FRAGILE_SCALE && 2 * halfGap > width);
                return doubtful ? 0 : whole - dropped + (below < above ? 0 : step);
            }
        }
        return 0;
    }
}
