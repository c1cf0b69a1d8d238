package dev.millrace.cli.console;

import java.math.BigDecimal;
import java.util.Locale;

/** Numbers as text, the same in every locale. */
public final class Figures {
    private static final double MEGABYTE = 1 << 20;
    private static final double GIGABYTE = 1 << 30;

    private Figures() {}

    /** Always in one unit, so that a column of them can be compared at a glance. */
    public static String millis(double nanos) {
        return rounded(nanos / 1e6) + " ms";
    }

    public static String seconds(double nanos) {
        return String.format(Locale.ROOT, "%,.1f s", nanos / 1e9);
    }

    public static String ratio(double ratio) {
        return rounded(ratio) + "x";
    }

    /** With two decimals, for a ratio whose distance from 1 matters. */
    public static String closeRatio(double ratio) {
        return String.format(Locale.ROOT, "%,.2fx", ratio);
    }

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** With a noun whose plural ends in s. */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String bytes(double bytes) {
        return bytes < GIGABYTE
                ? String.format(Locale.ROOT, "%,.0f MB", bytes / MEGABYTE)
                : String.format(Locale.ROOT, "%,.1f GB", bytes / GIGABYTE);
    }

    /** Without an exponent or trailing zeros. */
    public static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    /** With fewer decimals the larger it is. */
    public static String rounded(double number) {
        if (number < 1) {
            return String.format(Locale.ROOT, "%.2f", number);
        }
        return String.format(Locale.ROOT, number < 100 ? "%.1f" : "%,.0f", number);
    }
}
