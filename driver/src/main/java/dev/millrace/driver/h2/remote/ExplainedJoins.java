package dev.millrace.driver.h2.remote;

import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Reads the order of H2's joins from the text of its EXPLAIN. Only costs depend on it, never an answer. */
public final class ExplainedJoins {
    private final List<Token> tokens;

    /** One SELECT, and how deep in parentheses it stands. */
    private record Block(int depth, List<String> aliases) {}

    private ExplainedJoins(String plan) {
        this.tokens = Lexer.tokenize(plan);
    }

    /** The aliases in each outermost FROM clause, in the order in which H2 would join them. */
    public static List<List<String>> orders(String plan) {
        return new ExplainedJoins(plan).read();
    }

    private List<List<String>> read() {
        List<List<String>> orders = new ArrayList<>();
        Deque<Block> open = new ArrayDeque<>();
        int depth = 0;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            Block block = open.peek();
            if (token.is("SELECT")) {
                open.push(new Block(depth, new ArrayList<>()));
                // A derived table or CTE is printed as it was written, and not as it will run.
                if (block == null && !(index >= 2 && is(index - 2, "AS"))) {
                    orders.add(open.element().aliases());
                }
            } else if (token.is("(")) {
                depth++;
            } else if (token.is(")")) {
                int outside = --depth;
                open.removeIf(inner -> inner.depth() > outside);
            } else if (block != null && (token.is("JOIN") || (block.depth() == depth && startsFromClause(index)))) {
                aliasAt(index + 1).ifPresent(block.aliases()::add);
            }
        }
        return orders;
    }

    private boolean startsFromClause(int index) {
        return tokens.get(index).is("FROM") && !tokens.get(index - 1).is("DISTINCT");
    }

    /** The last name of a table or derived table; for a join in parentheses, that of its first table. */
    private Optional<String> aliasAt(int start) {
        if (is(start, "(") && isName(start + 1)) {
            return aliasAt(start + 1);
        }
        int index = is(start, "(") ? afterParentheses(start) : start;
        Optional<String> alias = Optional.empty();
        for (; isName(index) || is(index, "."); index++) {
            alias = Optional.of(tokens.get(index).text());
        }
        return alias;
    }

    private int afterParentheses(int start) {
        int index = start + 1;
        for (int depth = 1; depth > 0 && index < tokens.size(); index++) {
            depth += is(index, "(") ? 1 : is(index, ")") ? -1 : 0;
        }
        return index;
    }

    private boolean is(int index, String text) {
        return index < tokens.size() && tokens.get(index).is(text);
    }

    private boolean isName(int index) {
        return index < tokens.size() && tokens.get(index).kind() == Token.Kind.QUOTED_NAME;
    }
}
