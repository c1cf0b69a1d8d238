package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The same query with other values. Run before it, two of them leave a template whose slots have been planned with
 * values that are not the query's own.
 */
final class Decoys {
    private static final int COUNT = 2;
    private static final int CHANGED_PERCENT = 60;

    private Decoys() {}

    record Decoy(String sql, List<Object> parameters) {}

    /** None for most tunings, and for a recursion, which might not end on other values. */
    static List<Decoy> of(String sql, List<Object> parameters, Tuning tuning) {
        if (Math.floorMod(tuning.noise(), 5) != 1 || sql.contains("RECURSIVE")) {
            return List.of();
        }
        List<Decoy> decoys = new ArrayList<>();
        for (int step = COUNT; step > 0; step--) {
            int shift = step;
            // The same seed, so that both change the same values.
            Dice dice = new Dice(tuning.noise());
            decoys.add(new Decoy(
                    shifted(sql, shift, dice),
                    Lists.map(parameters, value -> dice.percent(CHANGED_PERCENT) ? shifted(value, shift) : value)));
        }
        return decoys;
    }

    private static String shifted(String sql, int shift, Dice dice) {
        StringBuilder text = new StringBuilder(sql);
        List<Token> tokens = Lexer.tokenize(sql);
        for (int index = 1; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            boolean isString = token.kind() == Token.Kind.STRING;
            if ((isString || token.kind() == Token.Kind.NUMBER)
                    && isValue(tokens, index)
                    && dice.percent(CHANGED_PERCENT)) {
                int last = token.start() + token.text().length() - (isString ? 2 : 1);
                text.setCharAt(last, shifted(text.charAt(last), shift));
            }
        }
        return text.toString();
    }

    /** A sort position or a type's size would give the query another structure. */
    private static boolean isValue(List<Token> tokens, int index) {
        int first = index;
        while (first > 1
                && tokens.get(first - 1).is(",")
                && tokens.get(first - 2).kind() == Token.Kind.NUMBER) {
            first -= 2;
        }
        boolean isSize = first > 2
                && tokens.get(first - 1).is("(")
                && tokens.get(first - 3).is("AS");
        boolean isSortKey = index + 1 < tokens.size() && tokens.get(index + 1).isAnyOf(Set.of("ASC", "DESC", "NULLS"));
        return !isSize && !isSortKey && !tokens.get(first - 1).is("BY");
    }

    private static Object shifted(Object value, int shift) {
        if (value instanceof Integer number) {
            return number + shift;
        }
        if (value instanceof Long number) {
            return number + shift;
        }
        if (value instanceof Double number) {
            return number + shift;
        }
        if (value instanceof BigDecimal number) {
            return number.add(number.ulp().multiply(BigDecimal.valueOf(shift)));
        }
        if (value instanceof LocalDate date) {
            return date.plusDays(shift);
        }
        return value instanceof String text ? text + "x".repeat(shift) : value;
    }

    private static char shifted(char last, int shift) {
        if (last >= '0' && last <= '9') {
            return (char) (last > '6' ? last - shift : last + shift);
        }
        return last >= 'a' && last <= 'x' ? (char) (last + shift) : last;
    }
}
