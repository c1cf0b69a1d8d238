package dev.millrace.cli.compare;

import dev.millrace.cli.input.ScriptStatement;
import dev.millrace.planner.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The final ORDER BY and limit of a query, which decide how far two right answers may differ. */
final class RowChoices {
    private static final Set<String> LIMITS = Set.of("LIMIT", "OFFSET", "FETCH");
    private static final int AFTER_TOP = 3;
    private static final Set<String> TOP_OPTIONS = Set.of("PERCENT", "WITH");
    private static final Set<String> SET_OPERATORS = Set.of("UNION", "EXCEPT", "INTERSECT", "MINUS");
    private static final Set<String> ENDS = Set.of("FIRST", "LAST");
    private static final Set<String> DIRECTIONS = Set.of("ASC", "DESC");

    /** Where one of these occurs, the order in which rows happen to arrive can change any part of the answer. */
    private static final Set<String> ORDER_DEPENDENT_FUNCTIONS = Set.of(
            "ROW_NUMBER",
            "NTILE",
            "LAG",
            "LEAD",
            "FIRST_VALUE",
            "LAST_VALUE",
            "NTH_VALUE",
            "LISTAGG",
            "GROUP_CONCAT",
            "STRING_AGG",
            "ARRAY_AGG",
            "JSON_ARRAYAGG",
            "JSON_OBJECTAGG",
            "ANY_VALUE",
            "MODE",
            "ARRAY");

    private static final Set<String> FRAME_STARTS = Set.of("BETWEEN", "UNBOUNDED", "CURRENT");

    private final String sql;
    private final List<Token> tokens;
    /** The indexes of the tokens outside all parentheses. */
    private final List<Integer> outermost = new ArrayList<>();

    private final int limitStart;
    /** Whether it starts with a SELECT TOP n that limits the whole query. */
    private final boolean hasTop;

    /**
     * A key of the ORDER BY.
     *
     * @param column its place in the result, from 0; -1 if it is not known to be there
     */
    record SortKey(String sql, int column) {}

    RowChoices(ScriptStatement query) {
        sql = query.sql();
        tokens = query.tokens();
        int depth = 0;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            if (token.is("(") || token.is("[")) {
                depth++;
            } else if (token.is(")") || token.is("]")) {
                depth--;
            } else if (depth == 0) {
                outermost.add(index);
            }
        }
        limitStart = firstOutermost(index -> tokens.get(index).isAnyOf(LIMITS));
        hasTop = tokens.size() > AFTER_TOP
                && tokens.get(1).is("TOP")
                && tokens.get(2).kind() == Token.Kind.NUMBER
                && !tokens.get(AFTER_TOP).isAnyOf(TOP_OPTIONS)
                && firstOutermost(index -> tokens.get(index).isAnyOf(SET_OPERATORS)) == tokens.size();
    }

    boolean hasLimit() {
        return hasTop || limitStart < tokens.size();
    }

    List<SortKey> sortKeys(List<String> labels) {
        int start = firstOutermost(index -> tokens.get(index).is("ORDER")) + 2;
        List<SortKey> keys = new ArrayList<>();
        while (start < limitStart) {
            int from = start;
            int comma =
                    firstOutermost(index -> index > from && tokens.get(index).is(","));
            int end = Math.min(comma, limitStart);
            keys.add(sortKey(start, end, labels));
            start = end + 1;
        }
        return keys;
    }

    /** The query with more result columns after its own, and with or without its limit. */
    String rewritten(List<String> moreColumns, boolean limited) {
        int from = firstOutermost(this::startsFromClause);
        int end = offset(limited ? tokens.size() : limitStart);
        int split = Math.min(offset(from), end);
        // The line feeds end any comment.
        String added = moreColumns.stream().map(column -> ", " + column + "\n").collect(Collectors.joining());
        String start =
                hasTop && !limited ? "SELECT " + sql.substring(offset(AFTER_TOP), split) : sql.substring(0, split);
        return start + "\n" + added + sql.substring(split, end);
    }

    /** A construct, other than the final limit, that lets SQL choose among rows. */
    Optional<String> innerChoice(Definitions definitions) {
        Stream<List<Token>> views = definitions.reachedBy(tokens).values().stream();
        return Stream.concat(Stream.of(tokens.subList(hasTop ? AFTER_TOP : 0, limitStart)), views)
                .flatMap(part -> IntStream.range(0, part.size() - 1)
                        .mapToObj(index -> choice(part.get(index), part.get(index + 1))))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<String> choice(Token token, Token next) {
        boolean number = next.kind() == Token.Kind.NUMBER;
        if (token.isAnyOf(LIMITS) || (token.is("TOP") && (number || next.is("(")))) {
            return Optional.of("an inner " + token.text());
        }
        if (token.is("ROWS") && (number || next.isAnyOf(FRAME_STARTS))) {
            return Optional.of("a ROWS frame");
        }
        if (token.is("DISTINCT") && next.is("ON")) {
            return Optional.of("DISTINCT ON");
        }
        return token.is("ROWNUM") || (token.isAnyOf(ORDER_DEPENDENT_FUNCTIONS) && next.is("("))
                ? Optional.of(token.text())
                : Optional.empty();
    }

    private SortKey sortKey(int start, int endWithOptions, List<String> labels) {
        int end = endWithOptions;
        if (end - start > 2 && tokens.get(end - 2).is("NULLS")) {
            end -= 2;
        }
        if (end - start > 1 && tokens.get(end - 1).isAnyOf(DIRECTIONS)) {
            end--;
        }
        return new SortKey(
                sql.substring(offset(start), offset(end)), end - start == 1 ? column(tokens.get(start), labels) : -1);
    }

    private static int column(Token key, List<String> labels) {
        if (key.kind() == Token.Kind.NUMBER && key.text().matches("\\d{1,5}")) {
            return Integer.parseInt(key.text()) - 1;
        }
        int exact = labels.indexOf(key.text());
        if (exact >= 0 || key.kind() != Token.Kind.WORD) {
            return exact;
        }
        return labels.stream()
                .map(label -> label.toUpperCase(Locale.ENGLISH))
                .toList()
                .indexOf(key.text());
    }

    /** FROM is also part of IS DISTINCT FROM and of NTH_VALUE(...) FROM LAST. */
    private boolean startsFromClause(int index) {
        return tokens.get(index).is("FROM")
                && !tokens.get(index - 1).is("DISTINCT")
                && !tokens.get(index + 1).isAnyOf(ENDS);
    }

    /** The number of tokens if there is none. */
    private int firstOutermost(IntPredicate test) {
        return outermost.stream().filter(test::test).findFirst().orElse(tokens.size());
    }

    private int offset(int index) {
        return index < tokens.size() ? tokens.get(index).start() : sql.length();
    }
}
