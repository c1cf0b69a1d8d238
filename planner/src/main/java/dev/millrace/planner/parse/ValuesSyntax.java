package dev.millrace.planner.parse;

import static dev.millrace.planner.parse.QueryUseOptimizerChecker.words;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The rows of a VALUES list.
 *
 * @param rows the tokens of each row's values, without parentheses
 * @param end the position after the last row
 */
record ValuesSyntax(List<SpecialSyntax.Range> rows, int end) {
    private static final Set<String> AFTER_BARE_VALUE = words("""
            , ) AS ORDER LIMIT OFFSET FETCH UNION EXCEPT MINUS INTERSECT WHERE GROUP HAVING ON USING JOIN INNER CROSS
            NATURAL""");

    /** @param keyword where VALUES stands */
    static ValuesSyntax read(TokenList tokens, int keyword) {
        List<SpecialSyntax.Range> rows = new ArrayList<>();
        int index = keyword;
        do {
            index += tokens.startWith(index + 1, List.of("ROW", "(")) ? 2 : 1;
            int start = index;
            index = tokens.afterNested(start);
            if (tokens.get(start).is("(")) {
                rows.add(new SpecialSyntax.Range(start + 1, index - 1));
            } else {
                while (index < tokens.size() && !tokens.get(index).isAnyOf(AFTER_BARE_VALUE)) {
                    index = tokens.afterNested(index);
                }
                rows.add(new SpecialSyntax.Range(start, index));
            }
        } while (tokens.get(index).is(","));
        return new ValuesSyntax(rows, index);
    }
}
