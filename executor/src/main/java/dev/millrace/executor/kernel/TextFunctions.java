package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.planner.expression.Operation;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** H2's functions of text, one row at a time. Positions count UTF-16 units from 1. */
final class TextFunctions {
    /** A longer result is left to H2, which has its own limits. */
    private static final int LONGEST_PADDING = 4096;

    private TextFunctions() {}

    /** H2 changes case by the JVM's locale. */
    static String lower(TextRow row) {
        return row.text(0).toLowerCase(Locale.getDefault());
    }

    static String upper(TextRow row) {
        return row.text(0).toUpperCase(Locale.getDefault());
    }

    /** The arguments from a position on, without those that are NULL. */
    static String join(TextRow row, int first, String separator) {
        StringBuilder joined = new StringBuilder();
        String next = "";
        for (int argument = first; argument < row.arity(); argument++) {
            if (!row.isNull(argument)) {
                joined.append(next).append(row.text(argument));
                next = separator;
            }
        }
        return joined.toString();
    }

    static String joinWithSeparator(TextRow row) {
        return join(row, 1, row.isNull(0) ? "" : row.text(0));
    }

    /** A start of 0 is taken for 1, and a negative one counts from the end. */
    static String substring(TextRow row) {
        String text = row.text(0);
        int start = row.integer(1);
        long from = start < 0 ? (long) text.length() + start : Math.max(0, start - 1);
        long to = row.arity() > 2 ? from + row.integer(2) : text.length();
        if (Math.abs(to) >= Integer.MAX_VALUE) {
            throw new TextRow.Declined();
        }
        return slice(text, from, to);
    }

    static String left(TextRow row) {
        return slice(row.text(0), 0, row.integer(1));
    }

    static String right(TextRow row) {
        String text = row.text(0);
        return slice(text, (long) text.length() - row.integer(1), text.length());
    }

    static String replace(TextRow row) {
        String sought = row.text(1);
        return sought.isEmpty() ? row.text(0) : row.text(0).replace(sought, row.arity() > 2 ? row.text(2) : "");
    }

    /** Only the first character of the padding is used. */
    static KernelForm.Factory pad(boolean left) {
        return TextKernel.toText(row -> {
            String text = row.text(0);
            int length = row.integer(1);
            char padding =
                    row.arity() < 3 || row.text(2).isEmpty() ? ' ' : row.text(2).charAt(0);
            if (length <= text.length()) {
                return slice(text, 0, length);
            }
            if (length > LONGEST_PADDING || Character.isSurrogate(padding)) {
                throw new TextRow.Declined();
            }
            String added = String.valueOf(padding).repeat(length - text.length());
            return left ? added + text : text + added;
        });
    }

    /** Given the positions of its arguments. From a negative start it searches backwards. */
    static KernelForm.Factory locate(int sought, int searched) {
        return TextKernel.toNumber(row -> {
            String text = row.text(searched);
            int start = row.arity() > 2 ? row.integer(2) : 1;
            return 1L
                    + (start < 0
                            ? text.lastIndexOf(row.text(sought), text.length() + start)
                            : text.indexOf(row.text(sought), start - 1));
        });
    }

    /** @param trimmed the position of that argument; the other, if any, has the characters to remove */
    static KernelForm.Factory trim(int trimmed, boolean leading, boolean trailing) {
        return TextKernel.toText(row -> {
            String text = row.text(trimmed);
            String removed = row.arity() < 2 ? " " : row.text(1 - trimmed);
            if (removed.length() != 1) {
                throw new TextRow.Declined();
            }
            int from = 0;
            int to = text.length();
            while (leading && from < to && text.charAt(from) == removed.charAt(0)) {
                from++;
            }
            while (trailing && from < to && text.charAt(to - 1) == removed.charAt(0)) {
                to--;
            }
            return text.substring(from, to);
        });
    }

    static @Nullable Kernel castToText(CallSite site) {
        long length = site.call().is(Operation.CAST) ? site.call().type().precision() : Long.MAX_VALUE;
        return TextKernel.toText(row -> slice(row.text(0), 0, length)).create(site);
    }

    /** For plain digits. */
    static @Nullable Kernel castToInteger(CallSite site) {
        long largest = site.resultKind().largestInteger();
        return TextKernel.toNumber(row -> {
                    String text = row.text(0);
                    boolean plain = !text.isEmpty() && text.length() <= LongCodec.MAX_DIGITS;
                    long value = 0;
                    for (int index = 0; plain && index < text.length(); index++) {
                        int digit = text.charAt(index) - '0';
                        plain = digit >= 0 && digit <= 9;
                        value = 10 * value + digit;
                    }
                    if (!plain || value > largest) {
                        throw new TextRow.Declined();
                    }
                    return value;
                })
                .create(site);
    }

    /** The part of a range that lies within the text. */
    private static String slice(String text, long from, long to) {
        int start = (int) Math.min(Math.max(from, 0), text.length());
        return text.substring(start, (int) Math.min(Math.max(to, start), text.length()));
    }
}
