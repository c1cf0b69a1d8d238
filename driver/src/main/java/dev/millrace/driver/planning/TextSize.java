package dev.millrace.driver.planning;

import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Estimates the heap that reading a text takes, in H2's parser and in ours, without making a token. */
final class TextSize {
    /** A token and its nodes in H2's preparations, in the parse tree and in the bound plan. Commas have no nodes. */
    private static final int TOKEN_BYTES = 600;

    private static final int LITERAL_BYTES = 400;
    private static final int COMMA_BYTES = 100;
    /** Names and strings are copied by each of those who read them. */
    private static final int CHARACTER_BYTES = 8;
    /**
     * H2 copies a token for each query in parentheses around it, in each of its preparations. It reads a derived table
     * from SQL of its own, in which each set operation puts all operands before it in parentheses.
     */
    private static final int COPY_BYTES = 96;

    private static final List<String> SET_OPERATORS = List.of("UNION", "EXCEPT", "INTERSECT", "MINUS");

    private final String sql;
    private final Lexer lexer;
    private final Deque<Parenthesis> open = new ArrayDeque<>();
    private long tokens;
    private long copies;

    private static final class Parenthesis {
        final long firstToken;
        boolean holdsQuery;

        Parenthesis(long firstToken) {
            this.firstToken = firstToken;
        }
    }

    private TextSize(String sql) {
        this.sql = sql;
        this.lexer = new Lexer(sql);
    }

    static long bytes(String sql) {
        return new TextSize(sql).read();
    }

    private long read() {
        long bytes = (long) CHARACTER_BYTES * sql.length();
        for (Token.Kind kind = lexer.advance(); kind != Token.Kind.END; kind = lexer.advance()) {
            tokens++;
            bytes += switch (kind) {
                case NUMBER, STRING -> LITERAL_BYTES;
                case SYMBOL -> symbol(sql.charAt(lexer.start()));
                case WORD -> word();
                default -> TOKEN_BYTES;
            };
        }
        return bytes + COPY_BYTES * copies;
    }

    private int symbol(char first) {
        if (first == '(') {
            open.push(new Parenthesis(tokens));
        } else if (first == ')' && !open.isEmpty()) {
            Parenthesis closed = open.pop();
            copies += closed.holdsQuery ? tokens - closed.firstToken : 0;
        }
        return first == ',' ? COMMA_BYTES : TOKEN_BYTES;
    }

    private int word() {
        Parenthesis innermost = open.peek();
        if (innermost != null) {
            innermost.holdsQuery |= lexer.isAt("SELECT");
            copies += SET_OPERATORS.stream().anyMatch(lexer::isAt) ? tokens - innermost.firstToken : 0;
        }
        return TOKEN_BYTES;
    }
}
