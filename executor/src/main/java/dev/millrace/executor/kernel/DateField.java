package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A unit of dates and times. It numbers its periods, which is all that truncation and differences need. */
enum DateField {
    NANOSECOND(1, 0, "NANOSECOND NS"),
    MICROSECOND(1_000, 0, "MICROSECOND MICROSECONDS MCS"),
    MILLISECOND(1_000_000, 0, "MILLISECOND MILLISECONDS MS"),
    SECOND(1_000_000_000, 0, "SECOND S SS SQL_TSI_SECOND"),
    MINUTE(60_000_000_000L, 0, "MINUTE MI N SQL_TSI_MINUTE"),
    HOUR(3_600_000_000_000L, 0, "HOUR HH SQL_TSI_HOUR"),
    DAY(LongCodec.NANOS_PER_DAY, 0, "DAY D DD SQL_TSI_DAY DAY_OF_MONTH DAYOFMONTH"),
    MONTH(0, 1, "MONTH M MM SQL_TSI_MONTH"),
    QUARTER(0, 3, "QUARTER"),
    YEAR(0, 12, "YEAR YY YYYY SQL_TSI_YEAR"),
    /** Where a week starts is left to H2. */
    WEEK(7 * LongCodec.NANOS_PER_DAY, 0, "WEEK WK WW SQL_TSI_WEEK ISO_WEEK"),
    /** Any other that depends only on the date, in a way that is left to H2. */
    PART_OF_DATE(
            0,
            0,
            "DAY_OF_YEAR DAYOFYEAR DY DOY DAY_OF_WEEK DAYOFWEEK DOW ISO_DAY_OF_WEEK ISODOW ISO_WEEK_YEAR ISO_YEAR ISOYEAR DECADE CENTURY MILLENNIUM"),
    EPOCH(1_000_000_000, 0, "EPOCH");

    private final long nanos;
    private final int months;
    private final String names;

    DateField(long nanos, int months, String names) {
        this.nanos = nanos;
        this.months = months;
        this.names = names;
    }

    static @Nullable DateField named(String name) {
        return Stream.of(values())
                .filter(field -> List.of(field.names.split(" ", -1)).contains(name))
                .findFirst()
                .orElse(null);
    }

    /** Its length, if that is fixed; else 0. */
    long nanos() {
        return nanos;
    }

    /** Its length, if that is a number of months; else 0. */
    int months() {
        return months;
    }

    boolean isPartOfTime() {
        return compareTo(DAY) < 0;
    }

    /** Whether {@link #toPeriods} applies. */
    boolean hasPeriods() {
        return compareTo(YEAR) <= 0;
    }

    boolean isLeftToH2() {
        return this == WEEK || this == PART_OF_DATE;
    }

    /** Replaces {@link LocalNanos} by the numbers of their periods. */
    void toPeriods(long[] values, int count) {
        if (months > 0) {
            for (int row = 0; row < count; row++) {
                values[row] = Calendar.monthsOfDay(LocalNanos.epochDay(values[row]));
            }
            for (int row = 0; months > 1 && row < count; row++) {
                values[row] = (int) values[row] / months;
            }
        } else if (this == DAY) {
            for (int row = 0; row < count; row++) {
                values[row] = LocalNanos.epochDay(values[row]);
            }
        } else if (compareTo(MILLISECOND) < 0) {
            for (int row = 0; row < count; row++) {
                values[row] = Math.floorDiv(values[row], nanos);
            }
        } else {
            // A division takes many times as long. The quotient has so few digits that this is off by at most one.
            double reciprocal = 1.0 / (double) nanos;
            for (int row = 0; row < count; row++) {
                long estimate = (long) ((double) values[row] * reciprocal);
                long rest = values[row] - estimate * nanos;
                values[row] = estimate + (rest >= nanos ? 1 : 0) + (rest >> 63) + ((rest + nanos) >> 63);
            }
        }
    }

    /** Moves {@link LocalNanos} back to the starts of their periods. */
    void truncate(long[] values, int count) {
        toPeriods(values, count);
        for (int row = 0; row < count; row++) {
            values[row] = months > 0
                    ? Calendar.firstDay(values[row] * months) * LongCodec.NANOS_PER_DAY
                    : values[row] * nanos;
        }
    }
}
