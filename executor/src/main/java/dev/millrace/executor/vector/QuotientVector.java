package dev.millrace.executor.vector;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Decimal quotients whose digits have not been worked out. H2 gives a quotient far more digits than a long has, and what
 * is done with it, such as rounding or summing, seldom needs them as an object.
 *
 * <p>A row's value is {@code dividend * 10^shift / divisor}, rounded half down, in units of {@code 10^-scale}.
 */
public final class QuotientVector implements Vector {
    private final long[] dividends;
    private final long[] divisors;
    private final boolean @Nullable [] nulls;
    private final Layout layout;

    /** What all rows share. The magnitudes bound the operands, and are below {@link LongCodec#SAFE_MAGNITUDE}. */
    public record Layout(int shift, int scale, double dividendMagnitude, double divisorMagnitude) {}

    /** Only a NULL may have a divisor of zero. */
    public QuotientVector(long[] dividends, long[] divisors, boolean @Nullable [] nulls, Layout layout) {
        this.dividends = dividends;
        this.divisors = divisors;
        this.nulls = nulls;
        this.layout = layout;
    }

    public long[] dividends() {
        return dividends;
    }

    public long[] divisors() {
        return divisors;
    }

    public boolean @Nullable [] nulls() {
        return nulls;
    }

    public Layout layout() {
        return layout;
    }

    @Override
    public @Nullable Object get(int row) {
        return isNull(row)
                ? null
                : BigDecimal.valueOf(dividends[row], layout.scale() - layout.shift())
                        .divide(BigDecimal.valueOf(divisors[row]), layout.scale(), RoundingMode.HALF_DOWN);
    }

    @Override
    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    @Override
    public boolean mayHaveNulls() {
        return nulls != null;
    }

    @Override
    public Vector slice(int from, int count, VectorBuffer buffer) {
        if (from == 0) {
            return this;
        }
        System.arraycopy(dividends, from, buffer.longs(count), 0, count);
        System.arraycopy(divisors, from, buffer.lows(count), 0, count);
        return new QuotientVector(
                buffer.longs(count), buffer.lows(count), buffer.sliceNulls(nulls, from, count), layout);
    }

    @Override
    public Vector gather(int[] rows, int count, VectorBuffer buffer) {
        long[] gatheredDividends = buffer.longs(count);
        long[] gatheredDivisors = buffer.lows(count);
        for (int index = 0; index < count; index++) {
            gatheredDividends[index] = dividends[rows[index]];
            gatheredDivisors[index] = divisors[rows[index]];
        }
        return new QuotientVector(gatheredDividends, gatheredDivisors, buffer.gatherNulls(nulls, rows, count), layout);
    }
}
