package dev.millrace.planner.parse;

import static dev.millrace.planner.parse.QueryUseOptimizerChecker.words;

import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.syntax.Token;
import java.util.List;
import java.util.Set;

/** Writes the constructs other than calls that JSqlParser lacks or misreads, in forms that it reads. */
final class ConstructNormalizer {
    private static final Set<String> SESSION_VALUES = words("""
            CURRENT_CATALOG CURRENT_DATE CURRENT_PATH CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP
            CURRENT_USER LOCALTIME LOCALTIMESTAMP SESSION_USER SYSTEM_USER USER""");

    private static final Set<String> WINDOW_CLAUSES = words("PARTITION ORDER ROWS RANGE GROUPS");

    private static final Set<String> PREDICATE_KEYWORDS = words("IS IN BETWEEN LIKE");

    private static final Set<String> BEFORE_TABLE = words("FROM JOIN ,");

    private final Normalizer normalizer;
    private final TokenList tokens;
    private final NormalizedText text;
    private final Vocabulary vocabulary;

    ConstructNormalizer(Normalizer normalizer, TokenList tokens, NormalizedText text, Vocabulary vocabulary) {
        this.normalizer = normalizer;
        this.tokens = tokens;
        this.text = text;
        this.vocabulary = vocabulary;
    }

    /** Writes a construct that begins with a keyword, and returns its end; the start if there is none. */
    int construct(int start) {
        String keyword = tokens.get(start).text();
        if (SESSION_VALUES.contains(keyword)) {
            return normalizer.sessionValue(start);
        }
        int testEnd = tokens.typeTestEnd(start);
        if (testEnd > start) {
            text.keyword("=");
            normalizer.withoutArguments(
                    Vocabulary.TYPE_TEST, SqlTemplate.of("", " " + tokens.compactText(start, testEnd)));
            return testEnd;
        }
        if (text.follows(")") && tokens.startWith(start, List.of("RESPECT", "NULLS", "OVER"))) {
            // It is the default, and JSqlParser would report it as IGNORE NULLS.
            return start + 2;
        }
        if (keyword.equals("UNKNOWN")) {
            text.operand(vocabulary.addLiteral(keyword));
            return start + 1;
        }
        if (keyword.equals("ARRAY") && tokens.get(start + 1).is("[")) {
            int closing = tokens.closingParenthesis(start + 1);
            normalizer.call(
                    vocabulary.addMarker(Vocabulary.Marker.ARRAY),
                    List.of(new SpecialSyntax.Range(start + 2, closing)));
            return closing + 1;
        }
        if (keyword.equals("TABLE") && !tokens.get(start + 1).is("(")) {
            impliedSelect();
            return start + 1;
        }
        if (keyword.equals("ON") && text.follows("DISTINCT")) {
            return distinctOn(start);
        }
        if (keyword.equals("WHEN")) {
            return whenClause(start);
        }
        return keyword.equals("VALUES") ? values(start) : start;
    }

    /** Writes the w of {@code OVER (w ORDER BY a)} as a first partitioning key, if such a name follows the parenthesis. */
    int parentWindow(int opening) {
        Token name = tokens.get(opening + 1);

        boolean isName = name.kind() == Token.Kind.QUOTED_NAME
                || (name.kind() == Token.Kind.WORD
                        && !name.isAnyOf(WINDOW_CLAUSES)
                        && !name.isAnyOf(TokenList.QUERY_STARTS));
        if (!isName) {
            return opening + 1;
        }
        text.keyword("PARTITION");
        text.keyword("BY");
        normalizer.call(
                vocabulary.addMarker(Vocabulary.Marker.PARENT_WINDOW),
                List.of(new SpecialSyntax.Range(opening + 1, opening + 2)));
        if (!tokens.get(opening + 2).is("PARTITION")) {
            return opening + 2;
        }
        text.keyword(",");
        return opening + 4;
    }

    /** Writes {@code WHEN 1, > 5} as {@code WHEN tests(1, test(operand() > 5))}. A plain WHEN is left alone. */
    private int whenClause(int start) {
        List<SpecialSyntax.Range> tests = tokens.listUntil(start + 1, "THEN");
        if (tests.size() == 1 && !startsPredicateTail(start + 1)) {
            return start;
        }
        text.keyword("WHEN");
        text.operand(vocabulary.addMarker(Vocabulary.Marker.WHEN));
        String separator = "(";
        for (SpecialSyntax.Range test : tests) {
            text.keyword(separator);
            if (startsPredicateTail(test.from())) {
                text.operand(vocabulary.addMarker(Vocabulary.Marker.CASE_TEST));
                text.keyword("(");
                normalizer.call(vocabulary.addMarker(Vocabulary.Marker.CASE_OPERAND), List.of());
                normalizer.range(test.from(), test.to());
                text.operand(")");
            } else {
                normalizer.range(test.from(), test.to());
            }
            separator = ",";
        }
        text.operand(")");
        return tests.get(tests.size() - 1).to();
    }

    /** The closing parenthesis ends no operand, as the select list starts after it. */
    private int distinctOn(int start) {
        int closing = tokens.closingParenthesis(start + 1);
        text.keyword("ON");
        normalizer.range(start + 1, closing);
        text.keyword(")");
        return closing + 1;
    }

    private boolean startsPredicateTail(int index) {
        Token first = tokens.get(tokens.get(index).is("NOT") ? index + 1 : index);
        return first.isAnyOf(TokenList.COMPARISONS) || first.isAnyOf(PREDICATE_KEYWORDS);
    }

    /** Writes VALUES as a table function with one argument for each row. */
    private int values(int start) {
        if (!BEFORE_TABLE.contains(text.previous())) {
            impliedSelect();
        }
        ValuesSyntax syntax = ValuesSyntax.read(tokens, start);
        text.operand(vocabulary.addMarker(Vocabulary.Marker.VALUES));
        String separator = "(";
        for (SpecialSyntax.Range row : syntax.rows()) {
            text.keyword(separator);
            normalizer.call(vocabulary.addMarker(Vocabulary.Marker.ROW), List.of(row));
            separator = ",";
        }
        text.operand(")");
        return syntax.end();
    }

    /** Writes USE INDEX with one placeholder for all its SQL, and returns its end; the start if it is not here. */
    int indexHint(int start) {
        if (!text.isAfterOperand() || !tokens.startWith(start, List.of("USE", "INDEX", "("))) {
            return start;
        }
        int end = tokens.afterNested(start + 2);
        List.of("USE", "INDEX", "(", vocabulary.addName(tokens.asWritten(start, end)))
                .forEach(text::keyword);
        text.operand(")");
        return end;
    }

    private void impliedSelect() {
        text.keyword("SELECT");
        normalizer.call(vocabulary.addMarker(Vocabulary.Marker.IMPLIED_SELECT), List.of());
        text.keyword("FROM");
    }
}
