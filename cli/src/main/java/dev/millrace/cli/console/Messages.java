package dev.millrace.cli.console;

import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Makes text from the database or the user fit to be shown. */
public final class Messages {
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)(;\\s*(?:PASSWORD|AUTHZPWD)\\s*=)(?:\\\\.|[^;])*+");
    /** The mark is where H2 points at a syntax error. */
    private static final Pattern PASSWORD_IN_SQL =
            Pattern.compile("(?i)((?<![-\\w])PASSWORD\\s*(?:\\[\\*])?)'(?:[^']++|'')*+'?");
    /** H2 ends a message with the statement, and with its error code and build. */
    private static final Pattern H2_TRAILER = Pattern.compile("(?s)(; SQL statement:\n.*| \\[\\d+-\\d+])$");

    private Messages() {}

    /** What went wrong, without a repeat of the statement. */
    public static String of(SQLException failure) {
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        // H2 spells out the line feeds and tabs of the SQL that it quotes.
        String plain = H2_TRAILER.matcher(message).replaceFirst("").replaceAll("(\\\\000[9ad] *)+", " ");
        return printable(withoutPasswords(plain));
    }

    public static String withoutPasswords(String text) {
        String masked = PASSWORD_IN_URL.matcher(text).replaceAll("$1***");
        return PASSWORD_IN_SQL.matcher(masked).replaceAll("$1'***'");
    }

    /** Spells out control characters but the line feed: a terminal would obey them. */
    public static String printable(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character == '\n' || !Character.isISOControl(character)) {
                shown.append(character);
            } else {
                shown.append(
                        switch (character) {
                            case '\t' -> "\\t";
                            case '\r' -> "\\r";
                            default -> String.format(Locale.ROOT, "\\x%02x", (int) character);
                        });
            }
        }
        return shown.toString();
    }

    /** On one line of at most this many characters. */
    public static String abbreviated(String text, int length) {
        String line = printable(text.strip().replaceAll("\\s+", " "));
        return line.codePointCount(0, line.length()) <= length
                ? line
                : line.substring(0, line.offsetByCodePoints(0, length - 3)) + "...";
    }
}
