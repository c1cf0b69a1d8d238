package dev.millrace.planner.explain;

import java.util.List;
import java.util.Locale;

/** Writes numbers and users' text for people to read. */
public final class Figures {
    private static final List<String> BYTE_UNITS = List.of("B", "KB", "MB", "GB", "TB");
    private static final double LARGEST_SPELLED_OUT = 1e12;

    private Figures() {}

    static String count(double number) {
        return format(number < LARGEST_SPELLED_OUT ? "%,.0f" : "%.1e", number);
    }

    static String rows(double number) {
        return count(number) + (Math.round(number) == 1 ? " row" : " rows");
    }

    static String duration(double nanos) {
        double millis = nanos / 1e6;
        if (millis < 0.0995) {
            return format("%.3f ms", millis);
        }
        if (millis < 10_000) {
            return format(millis < 10 ? "%.2f ms" : "%,.0f ms", millis);
        }
        return count(millis / 1000) + " s";
    }

    /** In units of 1,024. */
    static String bytes(long bytes) {
        double scaled = (double) bytes;
        int unit = 0;
        while (scaled >= 1000 && unit < BYTE_UNITS.size() - 1) {
            scaled /= 1024;
            unit++;
        }
        return format(unit > 0 && scaled < 10 ? "%.1f " : "%.0f ", scaled) + BYTE_UNITS.get(unit);
    }

    static String percent(double share) {
        return format("%.0f%%", 100 * share);
    }

    /** Keeps a name or string on its line, and from steering a terminal or breaking XML. */
    static String printable(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            int type = Character.getType(point);
            if (point == '\n' || point == '\r') {
                shown.append(point == '\n' ? "\\n" : "\\r");
            } else if (type == Character.CONTROL
                    || type == Character.SURROGATE
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR
                    || point == 0xFFFE
                    || point == 0xFFFF) {
                shown.append(String.format(Locale.ENGLISH, "\\u%04x", point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return shown.toString();
    }

    private static String format(String pattern, double number) {
        return String.format(Locale.ENGLISH, pattern, number);
    }
}
