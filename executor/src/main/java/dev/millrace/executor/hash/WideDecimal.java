package dev.millrace.executor.hash;

import dev.millrace.executor.vector.WideCodec;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** A decimal as a key: its unscaled value under a {@link WideCodec}. */
record WideDecimal(long high, long low) implements Comparable<WideDecimal> {
    /** More digits never fit in 128 bits. */
    private static final int MAX_DIGITS = 39;

    /** The key of a decimal without trailing zeros, which is the decimal itself if the codec cannot hold it. */
    static Object orSame(BigDecimal stripped, WideCodec codec) {
        if (stripped.scale() > codec.scale()
                || (stripped.signum() != 0
                        && (long) stripped.precision() - stripped.scale() + codec.scale() > MAX_DIGITS)) {
            return stripped;
        }
        long[] high = new long[1];
        long[] low = new long[1];
        return codec.encode(stripped.setScale(codec.scale(), RoundingMode.UNNECESSARY), high, low, 0)
                ? new WideDecimal(high[0], low[0])
                : stripped;
    }

    @Override
    public int compareTo(WideDecimal other) {
        return WideCodec.compare(high, low, other.high, other.low);
    }
}
