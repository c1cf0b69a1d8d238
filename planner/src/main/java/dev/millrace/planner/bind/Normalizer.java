package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.words;

import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.syntax.Token;
import java.util.List;
import java.util.Map;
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
    private static final Set<String> FRAME_STARTS = words("BETWEEN UNBOUNDED CURRENT INTERVAL");
    private static final Set<String> BEFORE_ROWS = words("FIRST NEXT PERCENT CURRENT");

    private final TokenList tokens;
    private final Vocabulary vocabulary;
    private final Dialect dialect;
    private final StringBuilder text = new StringBuilder();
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
        return normalizer.text.toString();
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
        switch (token.kind()) {
            case WORD -> {
                return word(index);
            }
            case SYMBOL -> {
                return symbol(index);
            }
            case HINT ->
                text.append(" /*+ ").append(vocabulary.addName(token.text())).append(" */");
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
        if (call && SpecialSyntax.appliesTo(word)) {
            return specialCall(index);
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
            case "NULLS" ->
                (afterOperand && (next.is("FIRST") || next.is("LAST"))) || NULL_TREATMENTS.contains(previous);
            case "IGNORE", "RESPECT" -> previous.equals(")") && next.is("NULLS");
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

    private int specialCall(int start) {
        int closing = tokens.closingParenthesis(start + 1);
        SpecialSyntax syntax = SpecialSyntax.read(tokens, start, closing);
        operand(vocabulary.addCall(new Vocabulary.SpecialCall(tokens.get(start).text(), syntax.template())));
        String separator = "(";
        for (SpecialSyntax.Range argument : syntax.arguments()) {
            write(separator, false);
            range(argument.from(), argument.to());
            separator = ",";
        }
        operand(")");
        return closing + 1;
    }

    private int symbol(int index) {
        String symbol = tokens.get(index).text();
        if (symbol.equals("::")) {
            int end = tokens.shortTypeEnd(index + 1);
            if (tokens.get(end).isAnyOf(Set.of("PRECISION", "VARYING", "WITH", "WITHOUT", "LARGE"))) {
                throw QueryUseOptimizerChecker.refuse("a type name of several words after ::");
            }
            operand(":: " + vocabulary.addName(tokens.typeText(index + 1, end)));
            return end;
        }
        if (!afterOperand && (symbol.equals("-") || symbol.equals("+"))) {
            return sign(index);
        }
        write(symbol, symbol.equals(")"));
        return index + 1;
    }

    /** H2 drops a unary plus, and makes a minus part of the number that follows it. */
    private int sign(int index) {
        if (tokens.get(index).is("+")) {
            return index + 1;
        }
        Token next = tokens.get(index + 1);
        if (next.kind() == Token.Kind.NUMBER) {
            operand(vocabulary.addLiteral("-" + next.text()));
            return index + 2;
        }
        write(Vocabulary.NEGATION + " *", false);
        return index + 1;
    }

    private void operand(String piece) {
        write(piece, true);
    }

    private void write(String piece, boolean endsOperand) {
        if (!piece.equals(".") && !previous.equals(".")) {
            text.append(' ');
        }
        text.append(piece);
        previous = piece;
        afterOperand = endsOperand;
    }
}
