package dev.millrace.executor.aggregate;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.QuotientVector;
import dev.millrace.executor.vector.VectorBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sums decimal quotients, each rounded as H2 rounds it, without making objects of them. Long division gives nine digits at
 * a time, and each such place has its own sum per group. Carries wait until a total is read.
 */
final class QuotientSums {
    private static final int PLACE_DIGITS = 9;
    private static final long PLACE = 1_000_000_000;
    /** A remainder times {@link #PLACE} must fit in a long, and so must the sum of a place. */
    private static final double LARGEST_DIVISOR = 4e9;

    private static final long MOST_ROWS = 1_000_000_000;
    private static final int INTEGER_PLACES = 2;

    private final int shift;
    private final int scale;
    private final Reservation memory;
    private final VectorBuffer remainders;
    private final VectorBuffer factors;
    /** Per place, from the highest, and per group. The last place has the digits that are left over, if any. */
    private final long[][] places;

    private boolean[] present = {};
    private long rows;

    QuotientSums(QuotientVector.Layout layout, int capacity, Reservation memory) {
        this.shift = layout.shift();
        this.scale = layout.scale();
        this.memory = memory;
        this.remainders = new VectorBuffer(memory);
        this.factors = new VectorBuffer(memory);
        this.places = new long[INTEGER_PLACES + shift / PLACE_DIGITS + 1][0];
        resize(capacity);
    }

    void resize(int capacity) {
        present = memory.resize(present, capacity);
        Arrays.setAll(places, place -> memory.resize(places[place], capacity));
    }

    /** False, and nothing is added, if the quotients are not of a form that it handles. */
    boolean add(QuotientVector quotients, int @Nullable [] groups, int count) {
        QuotientVector.Layout layout = quotients.layout();
        if (layout.shift() != shift
                || layout.scale() != scale
                || layout.divisorMagnitude() > LARGEST_DIVISOR
                || rows > MOST_ROWS) {
            return false;
        }
        rows += count;
        Division division = new Division(count, groups);
        division.start(quotients);
        for (int place = INTEGER_PLACES; place < places.length; place++) {
            division.addDigits(places[place], LongCodec.powerOfTen(digits(place)));
        }
        division.round(places[places.length - 1]);
        return true;
    }

    /** Null if the group has had no value. */
    @Nullable
    BigDecimal total(int group) {
        if (!present[group]) {
            return null;
        }
        BigInteger total = BigInteger.ZERO;
        for (int place = 0; place < places.length; place++) {
            total = total.multiply(BigInteger.valueOf(LongCodec.powerOfTen(digits(place))))
                    .add(BigInteger.valueOf(places[place][group]));
        }
        return new BigDecimal(total, scale);
    }

    private int digits(int place) {
        return place == places.length - 1 ? shift % PLACE_DIGITS : PLACE_DIGITS;
    }

    /** The long divisions of a batch, place by place, so that the processor works on many rows at once. */
    private final class Division {
        private final int count;
        private final int @Nullable [] groups;
        /** These are magnitudes. */
        private final long[] rests;

        private final long[] divisors;
        /** The bits of a double for each divisor. */
        private final long[] reciprocals;

        private final int[] signs;

        Division(int count, int @Nullable [] groups) {
            this.count = count;
            this.groups = groups;
            this.rests = remainders.longs(count);
            this.divisors = remainders.lows(count);
            this.reciprocals = factors.longs(count);
            this.signs = factors.codes(count);
        }

        void start(QuotientVector quotients) {
            for (int row = 0; row < count; row++) {
                boolean isNull = quotients.isNull(row);
                long dividend = isNull ? 0 : quotients.dividends()[row];
                long divisor = isNull ? 1 : quotients.divisors()[row];
                long whole = dividend / divisor;
                int group = group(row);
                present[group] |= !isNull;
                places[0][group] += whole / PLACE;
                places[1][group] += whole % PLACE;
                rests[row] = Math.abs(dividend - whole * divisor);
                divisors[row] = Math.abs(divisor);
                reciprocals[row] = Double.doubleToRawLongBits(1.0 / (double) divisors[row]);
                signs[row] = (dividend ^ divisor) < 0 ? -1 : 1;
            }
        }

        /** A multiplication nearly always gives the digits, in a fraction of the time that a division takes. */
        void addDigits(long[] sums, long factor) {
            for (int row = 0; row < count; row++) {
                long divisor = divisors[row];
                long dividend = rests[row] * factor;
                long digits = (long) ((double) dividend * Double.longBitsToDouble(reciprocals[row]));
                long rest = dividend - digits * divisor;
                if (rest < 0 || rest >= divisor) {
                    digits = dividend / divisor;
                    rest = dividend % divisor;
                }
                rests[row] = rest;
                sums[group(row)] += signs[row] * digits;
            }
        }

        void round(long[] sums) {
            for (int row = 0; row < count; row++) {
                sums[group(row)] += signs[row] & ((divisors[row] - 2 * rests[row]) >> (Long.SIZE - 1));
            }
        }

        private int group(int row) {
            return groups == null ? 0 : groups[row];
        }
    }
}
