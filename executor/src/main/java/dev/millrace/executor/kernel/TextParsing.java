package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Casts of text in its plainest spelling. Any other spelling, and any value that has to be rounded, is left to H2. */
final class TextParsing {
    /** A decimal of so many digits is a double divided by another, and so is rounded only once. */
    private static final long EXACT_IN_DOUBLE = 1_000_000_000_000_000L;

    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length();

    /** Of the last number that was read. */
    private int scale;

    private TextParsing() {}

    static @Nullable Kernel toNumber(CallSite site) {
        SqlType type = site.call().type();
        TextParsing parser = new TextParsing();
        if (type.kind() == TypeKind.DOUBLE) {
            return TextMeasure.of(row -> parser.floating(row.text(0))).create(site);
        }
        if (!type.kind().isInteger()
                && !(type.kind() == TypeKind.NUMERIC && site.call().is(Operation.CAST))) {
            return null;
        }
        long largest = type.kind().isInteger()
                ? type.kind().largestInteger()
                : LongCodec.powerOfTen((int) Math.min(type.precision(), LongCodec.MAX_DIGITS)) - 1;
        return TextMeasure.of(row -> parser.exact(row.text(0), type.scale(), largest))
                .create(site);
    }

    static @Nullable Kernel toDateTime(CallSite site) {
        return switch (site.resultKind()) {
            case DATE -> TextMeasure.of(row -> date(row.text(0), DATE_LENGTH)).create(site);
            case TIMESTAMP -> TextMeasure.of(row -> timestamp(row.text(0))).create(site);
            default -> null;
        };
    }

    private long exact(TextCursor text, int targetScale, long largest) {
        long unscaled = unscaled(text);
        require(scale <= targetScale);
        long factor = LongCodec.powerOfTen(targetScale - scale);
        require(Math.abs((double) unscaled) * factor < LongCodec.SAFE_MAGNITUDE
                && Math.abs(unscaled * factor) <= largest);
        return unscaled * factor;
    }

    private long floating(TextCursor text) {
        long unscaled = unscaled(text);
        require(Math.abs(unscaled) < EXACT_IN_DOUBLE);
        return LongCodec.fromDouble((double) unscaled / (double) LongCodec.powerOfTen(scale));
    }

    /** Reads digits, with perhaps a minus before them and a point between them. */
    private long unscaled(TextCursor text) {
        int length = text.length();
        int first = length > 1 && text.charAt(0) == '-' ? 1 : 0;
        require(length > 0 && length - first <= LongCodec.MAX_DIGITS);
        long value = 0;
        scale = 0;
        for (int index = first; index < length; index++) {
            char character = text.charAt(index);
            if (character >= '0' && character <= '9') {
                value = 10 * value + (character - '0');
            } else {
                require(character == '.' && scale == 0 && index > first && index < length - 1);
                scale = length - 1 - index;
            }
        }
        return first == 0 ? value : -value;
    }

    private static long date(TextCursor text, int length) {
        require(text.length() == length && text.charAt(4) == '-' && text.charAt(7) == '-');
        int year = 100 * twoDigits(text, 0, 99) + twoDigits(text, 2, 99);
        int month = twoDigits(text, 5, 12);
        int day = twoDigits(text, 8, 31);
        long months = 12L * year + month - 1;
        require(year >= LocalNanos.FIRST_YEAR && year < LocalNanos.END_YEAR && month > 0 && day > 0);
        require(day <= 28 || day <= Calendar.firstDay(months + 1) - Calendar.firstDay(months));
        return Calendar.date(year, month, day);
    }

    private static long timestamp(TextCursor text) {
        boolean timed = text.length() > DATE_LENGTH;
        long midnight = Calendar.epochDay(date(text, timed ? TIMESTAMP_LENGTH : DATE_LENGTH)) * LongCodec.NANOS_PER_DAY;
        if (!timed) {
            return midnight;
        }
        require((text.charAt(10) == ' ' || text.charAt(10) == 'T') && text.charAt(13) == ':' && text.charAt(16) == ':');
        int seconds = (twoDigits(text, 11, 23) * 60 + twoDigits(text, 14, 59)) * 60 + twoDigits(text, 17, 59);
        return midnight + seconds * DateField.SECOND.nanos();
    }

    private static int twoDigits(TextCursor text, int index, int largest) {
        int tens = text.charAt(index) - '0';
        int ones = text.charAt(index + 1) - '0';
        require(tens >= 0 && ones >= 0 && ones <= 9 && 10 * tens + ones <= largest);
        return 10 * tens + ones;
    }

    private static void require(boolean plain) {
        if (!plain) {
            throw new Declined();
        }
    }
}
