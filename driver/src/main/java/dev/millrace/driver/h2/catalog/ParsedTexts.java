package dev.millrace.driver.h2.catalog;

import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.syntax.Token;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Compares two queries by the SQL that H2 prints for them. */
public final class ParsedTexts {
    /** H2 numbers the derived tables that have no alias, by a counter in the session. */
    private static final Pattern MADE_UP_NAME = Pattern.compile("_\\d+");

    private ParsedTexts() {}

    /**
     * See {@link dev.millrace.planner.catalog.Catalog#readsAlike}.
     *
     * @param h2 gives H2's SQL for a query, or throws {@link H2FailureException}
     */
    public static boolean areAlike(String written, String printed, UnaryOperator<String> h2, Runnable checkpoint) {
        checkpoint.run();
        String expected = h2.apply(written);
        checkpoint.run();
        String actual;
        try {
            actual = h2.apply(printed);
        } catch (H2FailureException rejected) {
            checkpoint.run();
            return false;
        }
        return actual.equals(expected) || comparable(actual, checkpoint).equals(comparable(expected, checkpoint));
    }

    /** Without the comments on indexes, and with the made-up names numbered from the start. */
    private static String comparable(String sql, Runnable checkpoint) {
        Map<String, Integer> numbers = new HashMap<>();
        return SqlText.canonical(Lexer.tokenize(sql, checkpoint).stream()
                .map(token -> token.kind() == Token.Kind.QUOTED_NAME
                                && MADE_UP_NAME.matcher(token.text()).matches()
                        ? new Token(
                                token.kind(), "_" + numbers.computeIfAbsent(token.text(), name -> numbers.size()), 0)
                        : token)
                .toList());
    }
}
