package dev.millrace.executor.hash;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Combines the columns of a join key into one number, where the ranges of the build side's values allow it. */
final class KeyPacker {
    private static final double MAX_COMBINATIONS = 0x1p62;

    private final long[] lows;
    private final long[] spans;

    private KeyPacker(long[] lows, long[] spans) {
        this.lows = lows;
        this.spans = spans;
    }

    /** Null if there are too many combinations. */
    static @Nullable KeyPacker of(BuildKeys keys) {
        long[] lows = new long[keys.columns().length];
        long[] spans = new long[lows.length];
        double combinations = 1;
        for (int column = 0; column < lows.length; column++) {
            long[] bounds = keys.bounds(column);
            lows[column] = bounds[0];
            spans[column] = bounds[1] - bounds[0];
            combinations *= spans[column] < 0 ? MAX_COMBINATIONS : spans[column] + 1.0;
        }
        return combinations < MAX_COMBINATIONS ? new KeyPacker(lows, spans) : null;
    }

    /** A key with a part outside the build side's range becomes -1, which no build row has. */
    long[] pack(long[][] keys, int count, long[] packed) {
        Arrays.fill(packed, 0, count, 0);
        for (int column = 0; column < keys.length; column++) {
            long[] values = keys[column];
            long low = lows[column];
            long span = spans[column];
            for (int row = 0; row < count; row++) {
                long digit = values[row] - low;
                long outside = (digit | (span - digit) | packed[row]) >> (Long.SIZE - 1);
                packed[row] = (packed[row] * (span + 1) + digit) | outside;
            }
        }
        return packed;
    }
}
