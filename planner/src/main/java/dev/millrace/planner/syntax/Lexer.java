package dev.millrace.planner.syntax;

import dev.millrace.planner.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads tokens one at a time, skipping white space and all comments but hints. It never fails: see {@link Kind#INVALID}. */
public final class Lexer {
    private static final Set<String> TWO_CHARACTER_SYMBOLS =
            Set.of("<=", ">=", "<>", "!=", "||", "::", "&&", ":=", "!~");

    /** A backslash and then another, four hexadecimal digits, or a plus and the six digits of a code point. */
    private static final Pattern UNICODE_ESCAPE =
            Pattern.compile("\\\\(\\\\|\\p{XDigit}{4}|\\+(?:0\\p{XDigit}|10)\\p{XDigit}{4})");

    private static final Pattern NUMBER =
            Pattern.compile("(?i)0x[0-9a-f_]+|0o[0-7_]+|0b[01_]+|[0-9_]+L|[0-9_]*\\.?[0-9_]*(e[+-]?[0-9_]+)?");

    private final String sql;
    private int position;

    public Lexer(String sql) {
        this.sql = sql;
    }

    /** All tokens, without the final END. */
    public static List<Token> tokenize(String sql) {
        Lexer lexer = new Lexer(sql);
        List<Token> tokens = new ArrayList<>();
        for (Token token = lexer.next(); token.kind() != Kind.END; token = lexer.next()) {
            tokens.add(token);
        }
        return tokens;
    }

    public Token next() {
        while (position < sql.length()) {
            int start = position;
            char current = sql.charAt(start);
            if (current <= ' ' || (current > '~' && Character.isSpaceChar(current))) {
                position++;
            } else if ((current == '-' || current == '/') && at(start + 1) == current) {
                skipLine();
            } else if (current == '/' && at(start + 1) == '*') {
                if (!skipBlockComment()) {
                    return invalid(start);
                }
                if (at(start + 2) == '+') {
                    return new Token(Kind.HINT, sql.substring(start + 3, position - 2), start);
                }
            } else {
                return token(start, current);
            }
        }
        return new Token(Kind.END, "", position);
    }

    public Token nextWithoutHints() {
        Token token = next();
        while (token.kind() == Kind.HINT) {
            token = next();
        }
        return token;
    }

    private Token token(int start, char first) {
        if (first == '\'') {
            return string(start, start);
        }
        if (first == '"' || first == '`') {
            return quotedName(start, first);
        }
        if (isDigit(first) || (first == '.' && isDigit(at(start + 1)))) {
            return number(start);
        }
        if (first == '$' && at(start + 1) == '$') {
            int end = sql.indexOf("$$", start + 2);
            return end < 0 ? invalid(start) : slice(Kind.STRING, start, end + 2);
        }
        if (first == '?' || first == '$') {
            int end = start + 1;
            while (isDigit(at(end))) {
                end++;
            }
            return slice(Kind.PARAMETER, start, end);
        }
        if (Character.isJavaIdentifierStart(sql.codePointAt(start))) {
            return word(start);
        }
        boolean pair = start + 1 < sql.length() && TWO_CHARACTER_SYMBOLS.contains(sql.substring(start, start + 2));
        return slice(Kind.SYMBOL, start, start + (pair ? 2 : 1));
    }

    private Token word(int start) {
        char prefix = Character.toUpperCase(sql.charAt(start));
        if ((prefix == 'N' || prefix == 'X') && at(start + 1) == '\'') {
            return string(start, start + 1);
        }
        if (prefix == 'U' && at(start + 1) == '&') {
            return at(start + 2) == '\'' ? string(start, start + 2) : unicodeName(start);
        }
        position = start;
        while (position < sql.length() && Character.isJavaIdentifierPart(sql.codePointAt(position))) {
            position += Character.charCount(sql.codePointAt(position));
        }
        return folded(Kind.WORD, sql.substring(start, position), start);
    }

    private static Token folded(Kind kind, String written, int start) {
        return new Token(kind, written.toUpperCase(Locale.ENGLISH), start, written);
    }

    private Token string(int start, int quote) {
        int end = afterClosingQuote(quote);
        return end < 0 ? invalid(start) : slice(Kind.STRING, start, end);
    }

    private Token quotedName(int start, char quote) {
        int end = afterClosingQuote(start);
        if (end < 0) {
            return invalid(start);
        }
        position = end;
        String mark = String.valueOf(quote);
        String name = sql.substring(start + 1, end - 1).replace(mark + mark, mark);
        // Backticks protect a name from being read as a keyword, but not from case folding.
        return quote == '`' ? folded(Kind.QUOTED_NAME, name, start) : new Token(Kind.QUOTED_NAME, name, start);
    }

    /** H2 spells every name outside printable ASCII like this in the text of a view. */
    private Token unicodeName(int start) {
        if (at(start + 2) != '"') {
            return invalid(start);
        }
        Token escaped = quotedName(start + 2, '"');
        if (escaped.kind() == Kind.INVALID
                || UNICODE_ESCAPE.matcher(escaped.text()).replaceAll("").contains("\\")) {
            return invalid(start);
        }
        String name = UNICODE_ESCAPE.matcher(escaped.text()).replaceAll(escape -> {
            String code = escape.group(1);
            return Matcher.quoteReplacement(code.equals("\\") ? code : Character.toString(Integer.parseInt(code, 16)));
        });
        return new Token(Kind.QUOTED_NAME, name, start);
    }

    /** H2 lets a word follow a number without a gap, as in {@code 1.5FROM}; only H2 knows where it then splits them. */
    private Token number(int start) {
        int end = start;
        boolean hexadecimal = Character.toUpperCase(at(start + 1)) == 'X';
        while (Character.isJavaIdentifierPart(at(end))
                || at(end) == '.'
                || ((at(end) == '+' || at(end) == '-') && !hexadecimal && Character.toUpperCase(at(end - 1)) == 'E')) {
            end++;
        }
        boolean whole =
                isDigits(start, end) || NUMBER.matcher(sql).region(start, end).matches();
        return slice(whole ? Kind.NUMBER : Kind.INVALID, start, end);
    }

    private boolean isDigits(int start, int end) {
        int index = start;
        while (index < end && isDigit(at(index))) {
            index++;
        }
        return index == end;
    }

    private int afterClosingQuote(int opening) {
        char quote = sql.charAt(opening);
        int closing = sql.indexOf(quote, opening + 1);
        while (closing >= 0 && at(closing + 1) == quote) {
            closing = sql.indexOf(quote, closing + 2);
        }
        return closing < 0 ? -1 : closing + 1;
    }

    private void skipLine() {
        while (position < sql.length() && at(position) != '\n' && at(position) != '\r') {
            position++;
        }
    }

    private boolean skipBlockComment() {
        int depth = 0;
        while (position < sql.length()) {
            if (sql.startsWith("/*", position)) {
                depth++;
                position += 2;
            } else if (sql.startsWith("*/", position)) {
                position += 2;
                if (--depth == 0) {
                    return true;
                }
            } else {
                position++;
            }
        }
        return false;
    }

    private Token slice(Kind kind, int start, int end) {
        position = end;
        return new Token(kind, sql.substring(start, end), start);
    }

    private Token invalid(int start) {
        return slice(Kind.INVALID, start, sql.length());
    }

    private char at(int index) {
        return index < sql.length() ? sql.charAt(index) : ' ';
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }
}
