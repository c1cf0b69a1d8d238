package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For a call whose result is the same throughout a day, an hour or another period. H2's evaluator computes it, with the
 * session's mode and locale, but only once for each period.
 *
 * @param zone if H2 first moves a time that this zone skips, so that it leaves its period
 */
record TimeBuckets(DateField period, @Nullable ZoneTransitions zone) implements Kernel {
    private static final Pattern QUOTED = Pattern.compile("'[^']*'");
    private static final String JAVA_DATE_LETTERS = "GuyDMLdgQqYwWEecF";

    static Kernel perDay() {
        return new TimeBuckets(DateField.DAY, null);
    }

    /** FORMATDATETIME. */
    static @Nullable Kernel forJavaPattern(CallSite site) {
        if (!(site.constant(1) instanceof String pattern)) {
            return null;
        }
        String letters = QUOTED.matcher(pattern).replaceAll("").replaceAll("[^a-zA-Z]|[" + JAVA_DATE_LETTERS + "]", "");
        if (!letters.matches("[ahHkKms]*")) {
            return null;
        }
        DateField period = letters.contains("s")
                ? DateField.SECOND
                : letters.contains("m") ? DateField.MINUTE : letters.isEmpty() ? DateField.DAY : DateField.HOUR;
        return new TimeBuckets(
                period,
                site.kind(0) == TypeKind.TIMESTAMP
                        ? new ZoneTransitions(site.host().timeZone())
                        : null);
    }

    /** TO_CHAR. Letters that only look like a field make the periods shorter than they need be, which does no harm. */
    static @Nullable Kernel forOraclePattern(CallSite site) {
        if (!(site.constant(1) instanceof String written)) {
            return null;
        }
        String pattern = written.toUpperCase(Locale.ENGLISH);
        if (containsAny(pattern, "FF", "TZ")) {
            return null;
        }
        DateField period = containsAny(pattern, "SS", "TS")
                ? DateField.SECOND
                : containsAny(pattern, "MI")
                        ? DateField.MINUTE
                        : containsAny(pattern, "HH", "AM", "PM", ".M.") ? DateField.HOUR : DateField.DAY;
        return new TimeBuckets(period, null);
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        return null;
    }

    @Override
    public Vector significantPart(Vector argument, int count, VectorBuffer buffer) {
        long[] periods = buffer.longs(count);
        if (!(argument instanceof LongVector source)
                || source.codec() == LongCodec.DATE
                || !LocalNanos.read(source, count, periods)) {
            return argument;
        }
        period.toPeriods(periods, count);
        if (zone != null) {
            zone.cover(source);
            for (int row = 0; row < count; row++) {
                // Each skipped second is a period of its own, with a number that no other has.
                periods[row] = zone.skips(source.values()[row])
                        ? Long.MAX_VALUE / 2 + Math.floorDiv(source.values()[row], DateField.SECOND.nanos())
                        : periods[row];
            }
        }
        return new LongVector(
                LongCodec.INTEGER, periods, source.nulls(), source.scales(), Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private static boolean containsAny(String pattern, String... fields) {
        return Stream.of(fields).anyMatch(pattern::contains);
    }
}
