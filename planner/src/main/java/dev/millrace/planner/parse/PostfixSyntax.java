package dev.millrace.planner.parse;

import static dev.millrace.planner.parse.QueryUseOptimizerChecker.words;
import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.syntax.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An operator that follows a term and binds tighter than any other, such as {@code ::INT} or {@code AT LOCAL}.
 *
 * @param call takes the term as its first argument
 * @param argument the tokens of a second argument; empty if there is none
 * @param end the position after the operator
 */
record PostfixSyntax(Vocabulary.SpecialCall call, SpecialSyntax.Range argument, int end) {
    /** The function name of {@code x DAY} and its kin. */
    static final String INTERVAL_QUALIFIER = "INTERVAL";

    private static final Set<String> CONTINUING_WORDS =
            words("AND OR NOT IS IN LIKE ILIKE REGEXP BETWEEN AT FORMAT YEAR MONTH DAY HOUR MINUTE SECOND");

    /** The operator at a position that follows a term, if there is one. */
    static Optional<PostfixSyntax> read(TokenList tokens, int start) {
        Token token = tokens.get(start);
        if (token.is("::")) {
            int end = tokens.typeEnd(start + 1);
            return unary("CAST", SqlTemplate.of("CAST(", " AS " + tokens.typeText(start + 1, end) + ")"), end);
        }
        if (token.is("[")) {
            int closing = tokens.closingParenthesis(start);
            return binary(SqlTemplate.of("", "[", "]"), start + 1, closing, closing + 1);
        }
        if (tokens.isIntervalField(start)) {
            int end = tokens.intervalQualifierEnd(start);
            return unary(INTERVAL_QUALIFIER, SqlTemplate.of("", " " + tokens.compactText(start, end)), end);
        }
        if (tokens.startWith(start, List.of("AT", "LOCAL")) || tokens.startWith(start, List.of("FORMAT", "JSON"))) {
            return unary(token.text(), SqlTemplate.of("", " " + tokens.text(start, start + 2)), start + 2);
        }
        if (tokens.startWith(start, List.of("AT", "TIME", "ZONE"))) {
            int end = zoneEnd(tokens, start + 3);
            return binary(SqlTemplate.infix("AT TIME ZONE", 2), start + 3, end, end);
        }
        return Optional.empty();
    }

    /** The field of a row or of a JSON object, at a dot that follows a parenthesis. */
    static Optional<PostfixSyntax> field(TokenList tokens, int dot) {
        return tokens.isName(dot + 1)
                ? unary(
                        ".",
                        SqlTemplate.of(
                                "(", ")." + tokens.asWritten(dot + 1, dot + 2).strip()),
                        dot + 2)
                : Optional.empty();
    }

    /** H2 takes all the rest of the expression for the zone, so that must be one literal, parameter or column. */
    private static int zoneEnd(TokenList tokens, int start) {
        int end = Math.max(tokens.literalEnd(start), start + 1);
        while (tokens.get(end).is(".")) {
            end += 2;
        }
        Token next = tokens.get(end);
        boolean continues =
                next.kind() == Token.Kind.SYMBOL ? !next.is(",") && !next.is(")") : next.isAnyOf(CONTINUING_WORDS);
        if (continues || tokens.afterNested(start) > start + 1) {
            throw refuse("AT TIME ZONE before an operator");
        }
        return end;
    }

    private static Optional<PostfixSyntax> unary(String function, SqlTemplate template, int end) {
        return Optional.of(new PostfixSyntax(
                new Vocabulary.SpecialCall(function, template), new SpecialSyntax.Range(end, end), end));
    }

    private static Optional<PostfixSyntax> binary(SqlTemplate template, int from, int to, int end) {
        return Optional.of(
                new PostfixSyntax(new Vocabulary.SpecialCall("", template), new SpecialSyntax.Range(from, to), end));
    }
}
