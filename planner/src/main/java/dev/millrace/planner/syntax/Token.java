package dev.millrace.planner.syntax;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One lexical unit.
 *
 * @param text a word in upper case, a quoted name without its quotes, a hint without its markers, else as written
 * @param start where it begins in the statement
 * @param unfolded a word or a name in backticks, in the letter case in which it was written; else null
 */
public record Token(
        Kind kind, String text, int start, @Nullable String unfolded) {
    public Token(Kind kind, String text, int start) {
        this(kind, text, start, null);
    }
    /** The lexical classes that Millrace tells apart. */
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        PARAMETER,
        SYMBOL,
        /** A comment that begins with a plus sign. */
        HINT,
        /** Text that ends inside a string, name or comment, or that Millrace does not read. */
        INVALID,
        END
    }

    /** Whether this is the given keyword or symbol. */
    public boolean is(String expected) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(expected);
    }

    public boolean isAnyOf(Set<String> expected) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && expected.contains(text);
    }
}
