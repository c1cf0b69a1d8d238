package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;

/** The Gregorian calendar on primitives, for years after 0. A year is taken to start in March, so that leap days end it. */
final class Calendar {
    private static final int DAYS_BEFORE_1970 = 719_468;
    private static final int DAYS_IN_400_YEARS = 146_097;

    private Calendar() {}

    /** The date as {@link LongCodec#DATE} encodes it. */
    static long date(long epochDay) {
        int quarterDays = 4 * ((int) epochDay + DAYS_BEFORE_1970) + 3;
        int inCentury = (quarterDays % DAYS_IN_400_YEARS) | 3;
        int year = 100 * (quarterDays / DAYS_IN_400_YEARS) + inCentury / 1461;
        int dayOfYear = inCentury % 1461 / 4;
        int month = (5 * dayOfYear + 2) / 153;
        int day = dayOfYear - daysBefore(month) + 1;
        boolean nextYear = month >= 10;
        return ((long) (nextYear ? year + 1 : year) << LongCodec.YEAR_SHIFT)
                | ((nextYear ? month - 9 : month + 3) << LongCodec.MONTH_SHIFT)
                | day;
    }

    static long epochDay(long date) {
        return firstDay(months(date)) + dayOfMonth(date) - 1;
    }

    /** The whole months from the start of year 0 to an encoded date. */
    static long months(long date) {
        return year(date) * 12 + month(date) - 1;
    }

    /** The epoch day on which the month starts that so many {@link #months} precede. */
    static long firstDay(long months) {
        int sinceMarch = (int) months - 2;
        int year = sinceMarch / 12;
        return 365L * year + year / 4 - year / 100 + year / 400 + daysBefore(sinceMarch % 12) - DAYS_BEFORE_1970;
    }

    static long year(long date) {
        return date >> LongCodec.YEAR_SHIFT;
    }

    static long month(long date) {
        return (date >> LongCodec.MONTH_SHIFT) & 15;
    }

    static long dayOfMonth(long date) {
        return date & 31;
    }

    private static int daysBefore(int monthSinceMarch) {
        return (153 * monthSinceMarch + 2) / 5;
    }
}
