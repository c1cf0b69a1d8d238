package dev.millrace.planner.syntax;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes names and strings so that they stay text in SQL. */
public final class SqlText {
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Z_][A-Z0-9_]*");

    private SqlText() {}

    public static String quoteName(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quoteString(String value) {
        return '\'' + value.replace("'", "''") + '\'';
    }

    /** A name for people to read: quoted only if it has to be. */
    public static String displayName(String name) {
        return PLAIN_NAME.matcher(name).matches() ? name.toLowerCase(Locale.ENGLISH) : quoteName(name);
    }

    /** The statement without its comments and layout. Two texts with the same result mean the same. */
    public static String canonical(List<Token> tokens) {
        StringBuilder text = new StringBuilder();
        for (Token token : tokens) {
            switch (token.kind()) {
                case QUOTED_NAME -> text.append(quoteName(token.text()));
                case HINT -> text.append("/*+").append(token.text()).append("*/");
                default -> text.append(token.text());
            }
            text.append(' ');
        }
        return text.toString();
    }
}
