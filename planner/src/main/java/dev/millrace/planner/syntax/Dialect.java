package dev.millrace.planner.syntax;

import java.util.Locale;
import java.util.Set;

/**
 * What H2's mode and settings change in the meaning of a query's text. Their effect on types and functions is not
 * listed, because H2's own code derives and evaluates those.
 *
 * @param nonKeywords reserved words that may also serve as names
 */
public record Dialect(
        Flavor flavor, NameCase nameCase, boolean namesIgnoreCase, NullOrder nullOrder, Set<String> nonKeywords) {
    /** H2 with its default settings. */
    public static final Dialect DEFAULT = new Dialect(Flavor.REGULAR, NameCase.UPPER, false, NullOrder.LOW, Set.of());

    /** The compatibility modes that the binder follows. */
    public enum Flavor {
        REGULAR,
        POSTGRESQL,
        MYSQL
    }

    /** What becomes of a name that is not in double quotes. */
    public enum NameCase {
        UPPER,
        LOWER,
        AS_WRITTEN
    }

    /** Where NULL goes unless a sort key says so. */
    public enum NullOrder {
        LOW,
        HIGH,
        FIRST,
        LAST
    }

    /** The name that a word or a quoted name stands for, as {@link #comparable} spells it. */
    public String name(Token token) {
        return comparable(storedName(token));
    }

    /** The same name as H2 would store it. */
    public String storedName(Token token) {
        String written = token.unfolded();
        if (written == null) {
            return token.text();
        }
        return switch (nameCase) {
            case UPPER -> token.text();
            case LOWER -> written.toLowerCase(Locale.ENGLISH);
            case AS_WRITTEN -> written;
        };
    }

    /** One spelling for all the names that H2 takes for the same. */
    public String comparable(String name) {
        return namesIgnoreCase ? name.toUpperCase(Locale.ENGLISH) : name;
    }

    /** Whether the word is a keyword in other modes only. */
    public boolean lacksKeyword(String word) {
        return flavor != Flavor.REGULAR && (word.equals("MINUS") || word.equals("TOP"));
    }

    public boolean nullsFirst(boolean descending) {
        return switch (nullOrder) {
            case LOW -> !descending;
            case HIGH -> descending;
            case FIRST -> true;
            case LAST -> false;
        };
    }

    /** Whether {@code GROUP BY 1} means the first item of the select list. */
    public boolean groupsByPosition() {
        return flavor != Flavor.REGULAR;
    }

    /** Whether SELECT DISTINCT may be ordered by a value that its select list does not determine. */
    public boolean ordersDistinctByAnything() {
        return flavor == Flavor.MYSQL;
    }

    /** Whether a call without an alias goes by the name of its function. */
    public boolean namesCallsByFunction() {
        return flavor == Flavor.POSTGRESQL;
    }
}
