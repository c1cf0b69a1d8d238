package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.words;

import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.syntax.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Rewrites a query into the small language on which H2 and JSqlParser agree: one line, no comments, and placeholders
 * for all names, types and literals but plain integers. {@code SELECT "a.b", 1_000 FROM sample} becomes
 * {@code SELECT n0 , '1' FROM n2}.
 */
final class Normalizer {
    private static final Pattern PLAIN_INTEGER = Pattern.compile("0|[1-9][0-9]{0,17}");
    private static final Set<String> OPERAND_ENDS = words("END NULL TRUE FALSE ASC DESC");
    /** Words that H2 reserves only where they follow an operand. */
    private static final Set<String> AFTER_OPERAND =
            words("THEN ESCAPE ILIKE REGEXP ASC DESC PERCENT PRECEDING FOLLOWING");
    /** Words that H2 reserves only after certain others. */
    private static final Map<String, Set<String>> AFTER_KEYWORD = Map.ofEntries(
            Map.entry("BY", words("GROUP ORDER PARTITION")),
            Map.entry("OUTER", words("LEFT RIGHT")),
            Map.entry("RECURSIVE", words("WITH")),
            Map.entry("TIES", words("WITH EXCLUDE")),
            Map.entry("NO", words("EXCLUDE")),
            Map.entry("OTHERS", words("NO")),
            Map.entry("PRECEDING", words("UNBOUNDED")),
            Map.entry("FOLLOWING", words("UNBOUNDED")),
            Map.entry("TOP", words("SELECT")),
            Map.entry("FIRST", words("NULLS FETCH")),
            Map.entry("LAST", words("NULLS")),
            Map.entry("NEXT", words("FETCH")),
            Map.entry("ONLY", words("ROW ROWS")));

    private static final Set<String> NEVER_IN_EXPRESSIONS = words("KEY VALUE");
    private static final Set<String> NULL_TREATMENTS = words("IGNORE RESPECT");
    private static final Set<String> BEFORE_EXCLUDE = words("PRECEDING FOLLOWING ROW");
    private static final Set<String> WINDOW_CLAUSES = words("PARTITION ORDER ROWS RANGE GROUPS");
    private static final Set<String> FRAME_STARTS = words("BETWEEN UNBOUNDED CURRENT INTERVAL");
    private static final Set<String> BEFORE_ROWS = words("FIRST NEXT PERCENT CURRENT");

    private static final Set<String> SESSION_VALUES = words("""
            CURRENT_CATALOG CURRENT_DATE CURRENT_PATH CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP
            CURRENT_USER LOCALTIME LOCALTIMESTAMP SESSION_USER SYSTEM_USER USER""");
    private static final Set<String> SESSION_FUNCTIONS = words("CURDATE CURTIME DATABASE NOW SCHEMA");
    private static final Set<String> COMPARISONS = words("= <> != < <= > >=");
    private static final Set<String> ARITHMETIC = words("+ - * / %");
    private static final Set<String> BEFORE_ONLY_ARGUMENT = words("( DISTINCT ALL");
    private static final Set<String> ANALYTIC_CLAUSES = words("FILTER OVER IGNORE RESPECT");
    private static final Set<String> PREDICATE_KEYWORDS = words("IS IN BETWEEN LIKE");
    private static final Set<String> QUANTIFIERS = words("ANY SOME ALL");
    private static final Set<String> QUERY_STARTS = words("SELECT VALUES WITH TABLE");
    private static final Set<String> BEFORE_TABLE = words("FROM JOIN ,");

    private final TokenList tokens;
    private final Vocabulary vocabulary;
    private final Dialect dialect;
    private final NormalizedText text = new NormalizedText();
    private String previous = "";
    private boolean afterOperand;
    private int parameters;

    private Normalizer(TokenList tokens, Vocabulary vocabulary, Dialect dialect) {
        this.dialect = dialect;
        this.tokens = tokens;
        this.vocabulary = vocabulary;
    }

    static String normalize(List<Token> tokens, Vocabulary vocabulary, Dialect dialect) {
        Normalizer normalizer = new Normalizer(new TokenList(tokens), vocabulary, dialect);
        normalizer.range(0, tokens.size());
        return normalizer.text.forParser(vocabulary);
    }

    private void range(int from, int to) {
        int index = from;
        while (index < to) {
            index = step(index);
        }
    }

    /** Writes the construct that starts at the index, and returns the index after it. */
    private int step(int index) {
        Token token = tokens.get(index);
        int literalEnd = tokens.literalEnd(index);
        if (literalEnd > index) {
            operand(vocabulary.addLiteral(tokens.text(index, literalEnd)));
            return literalEnd;
        }
        if (afterOperand
                && !(token.kind() == Token.Kind.WORD && dialect.nonKeywords().contains(token.text()))) {
            Optional<PostfixSyntax> postfix = PostfixSyntax.read(tokens, index);
            if (postfix.isPresent()) {
                return postfix(postfix.get());
            }
        }
        switch (token.kind()) {
            case WORD -> {
                return word(index);
            }
            case SYMBOL -> {
                return symbol(index);
            }
            case HINT -> text.add("/*+ " + vocabulary.addName(token.text()) + " */");
            case QUOTED_NAME -> operand(vocabulary.addName(dialect.name(token)));
            case NUMBER ->
                operand(
                        PLAIN_INTEGER.matcher(token.text()).matches()
                                ? token.text()
                                : vocabulary.addLiteral(token.text()));
            case PARAMETER ->
                operand("?" + (token.text().length() > 1 ? token.text().substring(1) : ++parameters));
            default -> throw new IllegalStateException("unexpected " + token.kind());
        }
        return index + 1;
    }

    private int word(int index) {
        String word = tokens.get(index).text();
        boolean call = tokens.get(index + 1).is("(") && !afterOperand && !previous.equals("AS") && !startsCte(index);
        if (!call && (dialect.lacksKeyword(word) || isNonKeywordUsedAsName(index))) {
            operand(vocabulary.addName(dialect.name(tokens.get(index))));
            return index + 1;
        }
        int end = call ? specialCall(index) : indexHintEnd(index);
        end = end > index || previous.equals(".") ? end : construct(index);
        if (end > index) {
            return end;
        }
        if (call && QueryUseOptimizerChecker.isFunction(word)) {
            operand(vocabulary.addName(word));
        } else if (QueryUseOptimizerChecker.KEYWORDS.contains(word) || isKeywordHere(index)) {
            write(word, OPERAND_ENDS.contains(word));
        } else {
            QueryUseOptimizerChecker.checkName(word);
            // The name of a function is in upper case in every dialect.
            operand(vocabulary.addName(call ? word : dialect.name(tokens.get(index))));
        }
        return index + 1;
    }

    /** H2 still reads a word of NON_KEYWORDS as a keyword in some places, so only the plain cases are accepted. */
    private boolean isNonKeywordUsedAsName(int index) {
        String word = tokens.get(index).text();
        if (!dialect.nonKeywords().contains(word) || tokens.get(index + 1).is("BY")) {
            return false;
        }
        boolean table = previous.equals("JOIN")
                || (previous.equals("FROM") && !tokens.get(index - 2).is("DISTINCT"));
        // After an operand, a field such as YEAR makes an interval of it.
        if (previous.equals(".")
                || previous.equals("AS")
                || (table && !tokens.get(index + 1).is("("))
                || NEVER_IN_EXPRESSIONS.contains(word)
                || (TokenList.INTERVAL_FIELDS.contains(word) && !afterOperand)) {
            return true;
        }
        throw QueryUseOptimizerChecker.refuse(word + ", which NON_KEYWORDS makes both a name and a keyword");
    }

    /** Whether the word and its parentheses are the name and the columns of a CTE. */
    private boolean startsCte(int index) {
        if (!previous.equals("WITH") && !previous.equals("RECURSIVE") && !previous.equals(",")) {
            return false;
        }
        int closing = tokens.closingParenthesis(index + 1);
        return tokens.get(closing + 1).is("AS") && tokens.get(closing + 2).is("(");
    }

    private boolean isKeywordHere(int index) {
        String word = tokens.get(index).text();
        Token next = tokens.get(index + 1);
        return switch (word) {
            case "NULLS" -> (afterOperand && (next.is("FIRST") || next.is("LAST"))) || previous.equals("IGNORE");
            case "IGNORE" -> previous.equals(")") && tokens.startWith(index + 1, List.of("NULLS", "OVER"));
            case "OVER" -> previous.equals(")") || previous.equals("NULLS");
            case "PARTITION" -> next.is("BY");
            case "UNBOUNDED" -> next.is("PRECEDING") || next.is("FOLLOWING");
            case "CURRENT" -> next.is("ROW");
            case "EXCLUDE" -> BEFORE_EXCLUDE.contains(previous);
            case "ROWS", "RANGE", "GROUPS" ->
                startsFrame(index) || (word.equals("ROWS") && (afterOperand || BEFORE_ROWS.contains(previous)));
            case "FILTER" -> previous.equals(")") && tokens.get(index + 2).is("WHERE");
            case "WITHIN" ->
                previous.equals(")")
                        && next.is("GROUP")
                        && tokens.get(index + 2).is("(");
            case "ILIKE", "REGEXP" -> afterOperand || previous.equals("NOT");
            case "ROW" -> afterOperand || BEFORE_ROWS.contains(previous);
            default ->
                (afterOperand && AFTER_OPERAND.contains(word))
                        || AFTER_KEYWORD.getOrDefault(word, Set.of()).contains(previous);
        };
    }

    /** A frame clause follows the last key of a window, or stands first in it. */
    private boolean startsFrame(int index) {
        boolean afterKey = afterOperand || previous.equals("FIRST") || previous.equals("LAST");
        boolean first = previous.equals("(")
                && (tokens.get(index - 2).is("OVER") || tokens.get(index - 2).is("AS"));
        Token next = tokens.get(index + 1);
        boolean beforeBound =
                next.isAnyOf(FRAME_STARTS) || next.kind() == Token.Kind.NUMBER || next.kind() == Token.Kind.PARAMETER;
        return (afterKey || first) && beforeBound;
    }

    /** Writes a call that JSqlParser cannot read as it stands, and returns its end; the start for any other call. */
    private int specialCall(int start) {
        String name = tokens.get(start).text();
        if (SpecialSyntax.appliesTo(name)) {
            int closing = tokens.closingParenthesis(start + 1);
            SpecialSyntax syntax = SpecialSyntax.read(tokens, start, closing);
            call(vocabulary.addCall(new Vocabulary.SpecialCall(name, syntax.template())), syntax.arguments());
            return closing + 1;
        }
        if (name.equals("GREATEST") || name.equals("LEAST")) {
            return extremum(start);
        }
        if (ClauseSyntax.appliesAt(tokens, start)) {
            ClauseSyntax clauses = new ClauseSyntax(tokens, start);
            SpecialSyntax syntax = clauses.read();
            // One row holds the arguments, as JSqlParser keeps only three before FILTER or OVER.
            operand(vocabulary.addCall(new Vocabulary.SpecialCall(name, syntax.template())));
            write("(", false);
            call(vocabulary.addMarker(Vocabulary.Marker.ROW), syntax.arguments());
            operand(")");
            return clauses.end();
        }
        int end = previous.equals(".") ? start : Math.max(tableOrQueryCall(start), nthValue(start));
        if (end > start) {
            return end;
        }
        if (name.equals("ROW")) {
            operand(vocabulary.addMarker(Vocabulary.Marker.ROW));
            return start + 1;
        }
        if (QUANTIFIERS.contains(name) && COMPARISONS.contains(previous) && !startsQuery(start + 2)) {
            operand(vocabulary.addMarker(name.equals("ALL") ? Vocabulary.Marker.ALL : Vocabulary.Marker.ANY));
            return start + 1;
        }
        if ((name.equals("ANY") || name.equals("SOME"))
                && !COMPARISONS.contains(previous)
                && !previous.equals("FROM")) {
            operand(vocabulary.addName("BOOL_OR"));
            return start + 1;
        }
        return SESSION_FUNCTIONS.contains(name) ? sessionValue(start) : start;
    }

    /** The same for the calls that make a table, or take a query. */
    private int tableOrQueryCall(int start) {
        int closing = tokens.closingParenthesis(start + 1);
        switch (tokens.get(start).text()) {
            case "ARRAY" ->
                call(
                        vocabulary.addMarker(Vocabulary.Marker.ARRAY_QUERY),
                        List.of(new SpecialSyntax.Range(start + 1, closing + 1)));
            case "UNIQUE" ->
                call(
                        vocabulary.addMarker(Vocabulary.Marker.UNIQUE),
                        List.of(new SpecialSyntax.Range(start + 1, closing + 1)));
            case "TABLE" -> arrayTable(start + 2, closing);
            case "UNNEST" -> {
                boolean numbered = tokens.startWith(closing + 1, List.of("WITH", "ORDINALITY"));
                call(
                        vocabulary.addMarker(
                                numbered ? Vocabulary.Marker.UNNEST_WITH_ORDINALITY : Vocabulary.Marker.UNNEST),
                        List.of(new SpecialSyntax.Range(start + 2, closing)));
                return closing + (numbered ? 3 : 1);
            }
            default -> {
                return start;
            }
        }
        return closing + 1;
    }

    /** Writes each {@code name type = array} of TABLE as the name and a cast of the array. */
    private void arrayTable(int first, int closing) {
        operand(vocabulary.addMarker(Vocabulary.Marker.TABLE));
        String separator = "(";
        for (SpecialSyntax.Range column : tokens.listUntil(first, ")")) {
            int equals = column.from();
            while (equals < closing && !tokens.get(equals).is("=")) {
                equals++;
            }
            write(separator, false);
            operand(vocabulary.addName(dialect.name(tokens.get(column.from()))));
            write(",", false);
            SqlTemplate cast = SqlTemplate.of("CAST(", " AS " + tokens.typeText(column.from() + 1, equals) + " ARRAY)");
            call(
                    vocabulary.addCall(new Vocabulary.SpecialCall("CAST", cast)),
                    List.of(new SpecialSyntax.Range(equals + 1, column.to())));
            separator = ",";
        }
        operand(")");
    }

    /** Makes the IGNORE NULLS or RESPECT NULLS of GREATEST or LEAST part of the call. H2 writes one into every view. */
    private int extremum(int start) {
        int closing = tokens.closingParenthesis(start + 1);
        if (!tokens.get(closing + 1).isAnyOf(NULL_TREATMENTS)
                || !tokens.get(closing + 2).is("NULLS")) {
            return start;
        }
        SpecialSyntax syntax = SpecialSyntax.withNullTreatment(tokens, start, closing);
        call(
                vocabulary.addCall(new Vocabulary.SpecialCall(tokens.get(start).text(), syntax.template())),
                syntax.arguments());
        return closing + 3;
    }

    /** Makes the FROM FIRST or FROM LAST of NTH_VALUE part of the function's name. */
    private int nthValue(int start) {
        int closing = tokens.get(start).is("NTH_VALUE") ? tokens.closingParenthesis(start + 1) : start;
        if (closing == start || !tokens.get(closing + 1).is("FROM")) {
            return start;
        }
        call(
                vocabulary.addName(tokens.get(closing + 2).is("LAST") ? Vocabulary.NTH_VALUE_FROM_LAST : "NTH_VALUE"),
                List.of(new SpecialSyntax.Range(start + 2, closing)));
        return closing + 3;
    }

    /** Writes the w of {@code OVER (w ORDER BY a)} as a first partitioning key, if such a name follows the parenthesis. */
    private int parentWindow(int opening) {
        Token name = tokens.get(opening + 1);

        boolean isName = name.kind() == Token.Kind.QUOTED_NAME
                || (name.kind() == Token.Kind.WORD && !name.isAnyOf(WINDOW_CLAUSES) && !name.isAnyOf(QUERY_STARTS));
        if (!isName) {
            return opening + 1;
        }
        write("PARTITION", false);
        write("BY", false);
        call(
                vocabulary.addMarker(Vocabulary.Marker.PARENT_WINDOW),
                List.of(new SpecialSyntax.Range(opening + 1, opening + 2)));
        if (!tokens.get(opening + 2).is("PARTITION")) {
            return opening + 2;
        }
        write(",", false);
        return opening + 4;
    }

    /** Skips USE INDEX, which changes no answer. */
    private int indexHintEnd(int start) {
        return afterOperand && tokens.startWith(start, List.of("USE", "INDEX", "("))
                ? tokens.afterNested(start + 2)
                : start;
    }

    /** Writes a construct that begins with a keyword, and returns its end; the start if there is none. */
    private int construct(int start) {
        String keyword = tokens.get(start).text();
        if (SESSION_VALUES.contains(keyword)) {
            return sessionValue(start);
        }
        int testEnd = tokens.typeTestEnd(start);
        if (testEnd > start) {
            write("=", false);
            withoutArguments(Vocabulary.TYPE_TEST, SqlTemplate.of("", " " + tokens.compactText(start, testEnd)));
            return testEnd;
        }
        if (previous.equals(")") && tokens.startWith(start, List.of("RESPECT", "NULLS", "OVER"))) {
            // It is the default, and JSqlParser would report it as IGNORE NULLS.
            return start + 2;
        }
        if (keyword.equals("UNKNOWN")) {
            operand(vocabulary.addLiteral(keyword));
            return start + 1;
        }
        if (keyword.equals("ARRAY") && tokens.get(start + 1).is("[")) {
            int closing = tokens.closingParenthesis(start + 1);
            call(vocabulary.addMarker(Vocabulary.Marker.ARRAY), List.of(new SpecialSyntax.Range(start + 2, closing)));
            return closing + 1;
        }
        if (keyword.equals("TABLE") && !tokens.get(start + 1).is("(")) {
            selectAll();
            return start + 1;
        }
        if (keyword.equals("WHEN")) {
            return whenClause(start);
        }
        return keyword.equals("VALUES") ? values(start) : start;
    }

    /** Writes {@code WHEN 1, > 5} as the condition {@code x = (1) OR x > 5}. A plain WHEN is left alone. */
    private int whenClause(int start) {
        List<SpecialSyntax.Range> tests = tokens.listUntil(start + 1, "THEN");
        if (tests.size() == 1 && !startsPredicateTail(start + 1)) {
            return start;
        }
        write("WHEN", false);
        operand(vocabulary.addMarker(Vocabulary.Marker.WHEN));
        String separator = "(";
        for (SpecialSyntax.Range test : tests) {
            write(separator, false);
            call(vocabulary.addMarker(Vocabulary.Marker.CASE_OPERAND), List.of());
            if (startsPredicateTail(test.from())) {
                range(test.from(), test.to());
            } else {
                write("=", false);
                write("(", false);
                range(test.from(), test.to());
                operand(")");
            }
            separator = "OR";
        }
        operand(")");
        return tests.get(tests.size() - 1).to();
    }

    private boolean startsPredicateTail(int index) {
        Token first = tokens.get(tokens.get(index).is("NOT") ? index + 1 : index);
        return first.isAnyOf(COMPARISONS) || first.isAnyOf(PREDICATE_KEYWORDS);
    }

    private boolean startsQuery(int start) {
        int index = start;
        while (tokens.get(index).is("(")) {
            index++;
        }
        return tokens.get(index).isAnyOf(QUERY_STARTS);
    }

    private int sessionValue(int start) {
        int end = tokens.afterPrecision(start);
        withoutArguments(Vocabulary.SESSION_VALUE, SqlTemplate.of(tokens.compactText(start, end)));
        return end;
    }

    /** Writes VALUES as a table function with one argument for each row. */
    private int values(int start) {
        if (!BEFORE_TABLE.contains(previous)) {
            selectAll();
        }
        ValuesSyntax syntax = ValuesSyntax.read(tokens, start);
        operand(vocabulary.addMarker(Vocabulary.Marker.VALUES));
        String separator = "(";
        for (SpecialSyntax.Range row : syntax.rows()) {
            write(separator, false);
            call(vocabulary.addMarker(Vocabulary.Marker.ROW), List.of(row));
            separator = ",";
        }
        operand(")");
        return syntax.end();
    }

    private void selectAll() {
        List.of("SELECT", "*", "FROM").forEach(piece -> write(piece, false));
    }

    private int postfix(PostfixSyntax syntax) {
        text.passLastTermTo(vocabulary.addCall(syntax.call()));
        if (syntax.call().template().arity() > 1) {
            write(",", false);
            range(syntax.argument().from(), syntax.argument().to());
        }
        operand(")");
        return syntax.end();
    }

    private void withoutArguments(String function, SqlTemplate template) {
        call(vocabulary.addCall(new Vocabulary.SpecialCall(function, template)), List.of());
    }

    private void call(String placeholder, List<SpecialSyntax.Range> arguments) {
        operand(placeholder);
        write("(", false);
        for (int index = 0; index < arguments.size(); index++) {
            if (index > 0) {
                write(",", false);
            }
            range(arguments.get(index).from(), arguments.get(index).to());
        }
        operand(")");
    }

    private int symbol(int index) {
        String symbol = tokens.get(index).text();
        if (symbol.equals("~") || symbol.equals("!~")) {
            boolean ignoresCase = tokens.get(index + 1).is("*");
            write("||", false);
            withoutArguments(Vocabulary.MATCH, SqlTemplate.infix(ignoresCase ? symbol + "*" : symbol, 2));
            write("||", false);
            return ignoresCase ? index + 2 : index + 1;
        }
        if (symbol.equals(":")
                || symbol.equals("::")
                || symbol.equals("[")
                || (symbol.equals(".") && previous.equals(")"))) {
            throw QueryUseOptimizerChecker.refuse("the symbol " + symbol + " in this position");
        }
        if (!afterOperand && (symbol.equals("-") || symbol.equals("+"))) {
            return sign(index);
        }
        if (symbol.equals("(") && isRowBeforeAnalyticClause(index)) {
            operand(vocabulary.addMarker(Vocabulary.Marker.ROW));
        }
        boolean mayOpenWindow = symbol.equals("(") && (previous.equals("OVER") || previous.equals("AS"));
        write(symbol, symbol.equals(")"));
        return mayOpenWindow ? parentWindow(index) : index + 1;
    }

    /** In {@code COUNT((a, b)) OVER ()}, JSqlParser would take the row's fields for two arguments. */
    private boolean isRowBeforeAnalyticClause(int opening) {
        if (!BEFORE_ONLY_ARGUMENT.contains(previous) || tokens.get(opening + 1).isAnyOf(QUERY_STARTS)) {
            return false;
        }
        int closing = tokens.closingParenthesis(opening);
        return tokens.get(closing + 1).is(")")
                && tokens.get(closing + 2).isAnyOf(ANALYTIC_CLAUSES)
                && (closing == opening + 1 || tokens.listUntil(opening + 1, ")").size() > 1);
    }

    /** H2 drops a unary plus, and makes a minus part of the number that follows it. */
    private int sign(int index) {
        Token sign = tokens.get(index);
        Token next = tokens.get(index + 1);
        // Without its plus, a constant sort key would become a position.
        boolean mayBeSortKey = (previous.equals("BY") || previous.equals(","))
                && next.kind() == Token.Kind.NUMBER
                && !tokens.get(index + 2).isAnyOf(ARITHMETIC);
        if (sign.is("+") && !mayBeSortKey) {
            return index + 1;
        }
        if (next.kind() == Token.Kind.NUMBER) {
            operand(vocabulary.addLiteral(sign.text() + next.text()));
            return index + 2;
        }
        write(Vocabulary.NEGATION + " *", false);
        return index + 1;
    }

    private void operand(String piece) {
        write(piece, true);
    }

    private void write(String piece, boolean endsOperand) {
        text.add(piece);
        previous = piece;
        afterOperand = endsOperand;
    }
}
