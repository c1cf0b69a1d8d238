package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.planner.expression.Domain;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The non-null values of a {@link Domain} as ranges of encoded longs, for one codec. */
public final class LongRanges {
    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final BigDecimal SMALLEST = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final int MAX_TABLE_SIZE = 1 << 14;

    private final long[] lows;
    private final long[] highs;
    /** For several ranges that lie close together, 1 or 0 for each value from the first low on, and a final 0. */
    private final byte @Nullable [] table;

    private LongRanges(long[] lows, long[] highs) {
        this.lows = lows;
        this.highs = highs;
        double span = lows.length < 2 ? Double.MAX_VALUE : (double) highs[highs.length - 1] - (double) lows[0];
        table = span < MAX_TABLE_SIZE && Math.abs((double) lows[0]) < 0x1p52 ? new byte[(int) span + 2] : null;
        for (int range = 0; table != null && range < lows.length; range++) {
            Arrays.fill(table, (int) (lows[range] - lows[0]), (int) (highs[range] - lows[0]) + 1, (byte) 1);
        }
    }

    public static LongRanges of(Domain domain, LongCodec codec) {
        long[] lows = new long[domain.ranges().size()];
        long[] highs = new long[lows.length];
        int count = 0;
        for (Domain.Range range : domain.ranges()) {
            // A long IN list has nothing else, and is spared the decimals.
            Object point = range.isPoint() ? requireNonNull(range.low()).value() : null;
            if (point != null && codec.fits(point)) {
                lows[count] = codec.encode(point);
                highs[count] = lows[count];
                count++;
                continue;
            }
            BigDecimal low = range.low() == null
                    ? SMALLEST
                    : firstAbove(position(range.low(), codec), range.lowIncluded())
                            .max(SMALLEST);
            BigDecimal high = range.high() == null
                    ? LARGEST
                    : firstAbove(position(range.high(), codec).negate(), range.highIncluded())
                            .negate()
                            .min(LARGEST);
            if (low.compareTo(high) <= 0) {
                lows[count] = low.longValue();
                highs[count++] = high.longValue();
            }
        }
        return new LongRanges(Arrays.copyOf(lows, count), Arrays.copyOf(highs, count));
    }

    /** What it takes beyond its ranges: a few kilobytes at most. */
    public int tableBytes() {
        return table == null ? 0 : table.length;
    }

    public boolean overlaps(long min, long max) {
        int range = lastStartingBy(max);
        return range >= 0 && highs[range] >= min;
    }

    public boolean covers(long min, long max) {
        int range = lastStartingBy(min);
        return range >= 0 && highs[range] >= max;
    }

    public int size() {
        return lows.length;
    }

    public long low(int range) {
        return lows[range];
    }

    public long high(int range) {
        return highs[range];
    }

    public byte @Nullable [] table() {
        return table;
    }

    public boolean isAllButOneRange() {
        return lows.length == 2 && lows[0] == Long.MIN_VALUE && highs[1] == Long.MAX_VALUE && highs[0] + 1 < lows[1];
    }

    /** Selects as {@link LongLoops} does, without regard to NULLs. */
    public int select(LongVector vector, int count, int[] rows) {
        long[] values = vector.values();
        if (!overlaps(vector.min(), vector.max())) {
            return 0;
        }
        if (covers(vector.min(), vector.max())) {
            return LongLoops.selectAll(count, rows);
        }
        if (lows.length == 1) {
            return LongLoops.selectRange(values, count, lows[0], highs[0], true, rows);
        }
        if (isAllButOneRange()) {
            return LongLoops.selectRange(values, count, highs[0] + 1, lows[1] - 1, false, rows);
        }
        return table != null ? selectByTable(table, values, count, rows) : selectBySearch(values, count, rows);
    }

    private int selectByTable(byte[] allowed, long[] values, int count, int[] rows) {
        long outside = allowed.length - 1L;
        long first = lows[0];
        int kept = 0;
        for (int row = 0; row < count; row++) {
            long offset = values[row] - first;
            rows[kept] = row;
            kept += allowed[(int) (offset + Long.MIN_VALUE < outside + Long.MIN_VALUE ? offset : outside)];
        }
        return kept;
    }

    private int selectBySearch(long[] values, int count, int[] rows) {
        int kept = 0;
        for (int row = 0; row < count; row++) {
            rows[kept] = row;
            kept += overlaps(values[row], values[row]) ? 1 : 0;
        }
        return kept;
    }

    private int lastStartingBy(long value) {
        int found = Arrays.binarySearch(lows, value);
        return found >= 0 ? found : -found - 2;
    }

    /** Where a constant lies among the encoded values: possibly between two, or beyond them all. */
    private static BigDecimal position(Literal bound, LongCodec codec) {
        Object value = requireNonNull(bound.value());
        if (codec.isExact()) {
            return ValueOrder.decimal(value).scaleByPowerOfTen(codec.scale());
        }
        if (codec.fits(value)) {
            return BigDecimal.valueOf(codec.encode(value));
        }
        return ((Temporal) value).get(ChronoField.YEAR) > 1970
                ? LARGEST.add(BigDecimal.ONE)
                : SMALLEST.subtract(BigDecimal.ONE);
    }

    private static BigDecimal firstAbove(BigDecimal position, boolean included) {
        return included
                ? position.setScale(0, RoundingMode.CEILING)
                : position.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE);
    }
}
