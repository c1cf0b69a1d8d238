package dev.millrace.planner.parse;

import static dev.millrace.planner.parse.QueryUseOptimizerChecker.words;
import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.syntax.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Takes apart the calls that have clauses of their own: the aggregates that H2 computes for the engine, and the JSON
 * constructors. In {@code LISTAGG(a, '-') WITHIN GROUP (ORDER BY b DESC)}, a and b are arguments and the rest is the
 * template.
 */
final class ClauseSyntax {
    private static final Set<String> AGGREGATES = words("""
            ARRAY_AGG BIT_AND BIT_AND_AGG BIT_NAND_AGG BIT_NOR_AGG BIT_OR BIT_OR_AGG BIT_XNOR_AGG BIT_XOR_AGG CORR
            COVAR_POP COVAR_SAMP GCD_AGG GROUP_CONCAT HISTOGRAM JSON_ARRAYAGG JSON_OBJECTAGG LCM_AGG MEDIAN MODE
            PERCENTILE_CONT PERCENTILE_DISC REGR_AVGX REGR_AVGY REGR_COUNT REGR_INTERCEPT REGR_R2 REGR_SLOPE REGR_SXX
            REGR_SXY REGR_SYY STATS_MODE""");

    /** Aggregates if WITHIN GROUP follows, and else window functions. */
    private static final Set<String> RANKS = words("RANK DENSE_RANK PERCENT_RANK CUME_DIST");

    /** The engine computes these itself unless they have a clause. */
    private static final Set<String> CONCATENATIONS = words("LISTAGG STRING_AGG");

    private static final Set<String> CONSTRUCTORS = words("JSON_ARRAY JSON_OBJECT");
    private static final Set<String> QUERY_STARTS = words("SELECT VALUES TABLE");
    private static final Set<String> BEFORE_ARGUMENT = words(", : BY DISTINCT ALL KEY VALUE");

    private static final List<List<String>> OPENINGS =
            phrases("DISTINCT|ALL|)|NULL ON NULL|ABSENT ON NULL|WITH UNIQUE KEYS|WITHOUT UNIQUE KEYS");
    private static final List<List<String>> CONTINUATIONS =
            phrases(",|:|)|WITHIN GROUP (|ORDER BY|ASC|DESC|NULLS FIRST|NULLS LAST|NULL ON NULL|ABSENT ON NULL"
                    + "|WITH UNIQUE KEYS|WITHOUT UNIQUE KEYS");

    private final TokenList tokens;
    private final int start;
    private final String function;
    private final int closing;

    /** @param start where the name of a function stands */
    ClauseSyntax(TokenList tokens, int start) {
        this.tokens = tokens;
        this.start = start;
        this.function = tokens.get(start).text();
        this.closing = tokens.closingParenthesis(start + 1);
    }

    static boolean isAggregate(String function) {
        return AGGREGATES.contains(function) || RANKS.contains(function) || CONCATENATIONS.contains(function);
    }

    /** Whether a call that has been taken apart is one of these. */
    static boolean takesClauses(String function) {
        return isAggregate(function) || CONSTRUCTORS.contains(function);
    }

    /** Whether the call whose name is at {@code start} is one to take apart. */
    static boolean appliesAt(TokenList tokens, int start) {
        String function = tokens.get(start).text();
        if (RANKS.contains(function)) {
            return !tokens.get(start + 2).is(")");
        }
        if (CONCATENATIONS.contains(function)) {
            return new ClauseSyntax(tokens, start).hasClause();
        }
        return AGGREGATES.contains(function) || CONSTRUCTORS.contains(function);
    }

    /** The position after the call, and after its WITHIN GROUP clause if it has one. */
    int end() {
        return tokens.startWith(closing + 1, List.of("WITHIN", "GROUP", "("))
                ? tokens.closingParenthesis(closing + 3) + 1
                : closing + 1;
    }

    SpecialSyntax read() {
        List<String> fragments = new ArrayList<>();
        List<SpecialSyntax.Range> arguments = new ArrayList<>();
        int end = end();
        int fragmentStart = start;
        int index = start + 2;
        boolean argumentIsNext = true;
        while (index < end) {
            int afterKeywords = argumentIsNext ? openingEnd(index) : continuationEnd(index);
            if (afterKeywords > index) {
                argumentIsNext = tokens.get(afterKeywords - 1).isAnyOf(BEFORE_ARGUMENT);
                index = afterKeywords;
            } else {
                fragments.add(fragment(fragmentStart, index));
                fragmentStart = argumentEnd(index, end);
                arguments.add(new SpecialSyntax.Range(index, fragmentStart));
                index = fragmentStart;
                argumentIsNext = false;
            }
        }
        fragments.add(fragment(fragmentStart, end));
        if (function.equals("JSON_ARRAY")
                && arguments.size() == 1
                && IntStream.range(start, end)
                        .anyMatch(token -> tokens.get(token).isAnyOf(QUERY_STARTS))) {
            throw refuse("JSON_ARRAY of a query");
        }
        if (function.endsWith("MODE") && arguments.size() > 1) {
            // H2 has checked that the argument is the sort key, and makes this form of it.
            String direction = fragments.get(fragments.size() - 1);
            return new SpecialSyntax(
                    SqlTemplate.of(function + "() WITHIN GROUP (ORDER BY ", direction), arguments.subList(1, 2));
        }
        return new SpecialSyntax(new SqlTemplate(List.copyOf(fragments)), arguments);
    }

    private boolean hasClause() {
        for (int index = start + 2; index < closing; index = tokens.afterNested(index)) {
            if (tokens.get(index).is("ORDER") || tokens.get(index).is("ON")) {
                return true;
            }
        }
        return end() > closing + 1;
    }

    private String fragment(int from, int to) {
        boolean spaceBefore = from > start && tokens.get(from).kind() == Token.Kind.WORD;
        boolean spaceAfter = !tokens.get(to - 1).is("(") && !tokens.get(to - 1).is(")");
        return (spaceBefore ? " " : "") + tokens.compactText(from, to) + (spaceAfter ? " " : "");
    }

    private int argumentEnd(int first, int end) {
        int index = tokens.afterNested(first);
        // This call's own WITHIN GROUP comes after a parenthesis that ends the argument, so any other is an inner
        // call's.
        while (index < end
                && (tokens.get(index - 1).is(".")
                        || tokens.get(index).is("WITHIN")
                        || continuationEnd(index) == index)) {
            index = Math.max(tokens.typeTestEnd(index), tokens.afterNested(index));
        }
        return index;
    }

    /** The end of the keywords that stand where an argument could; the index itself if there are none. */
    private int openingEnd(int index) {
        return isAboutMembers() && tokens.get(index).is("KEY") ? index + 1 : phraseEnd(OPENINGS, index);
    }

    /** The same for the keywords after an argument, with the separator and overflow clauses that H2 wants literal. */
    private int continuationEnd(int index) {
        Token token = tokens.get(index);
        boolean firstComma = token.is(",") && CONCATENATIONS.contains(function) && isBeforeOrder(index);
        if (firstComma || (token.is("SEPARATOR") && function.equals("GROUP_CONCAT"))) {
            if (!tokens.isString(index + 1)) {
                throw refuse("a separator that is not a string literal");
            }
            return tokens.literalEnd(index + 1);
        }
        if (tokens.startWith(index, List.of("ON", "OVERFLOW"))) {
            return closing;
        }
        return isAboutMembers() && token.is("VALUE") ? index + 1 : phraseEnd(CONTINUATIONS, index);
    }

    private boolean isBeforeOrder(int position) {
        for (int index = start + 2; index < position; index = tokens.afterNested(index)) {
            if (tokens.get(index).is("ORDER")) {
                return false;
            }
        }
        return position < closing;
    }

    private boolean isAboutMembers() {
        return function.startsWith("JSON_OBJECT");
    }

    private int phraseEnd(List<List<String>> phrases, int index) {
        for (List<String> phrase : phrases) {
            if (tokens.startWith(index, phrase)) {
                return index + phrase.size();
            }
        }
        return index;
    }

    private static List<List<String>> phrases(String list) {
        return Arrays.stream(list.split("\\|"))
                .map(phrase -> List.of(phrase.split(" ")))
                .toList();
    }
}
