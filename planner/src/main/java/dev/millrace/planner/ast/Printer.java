package dev.millrace.planner.ast;

import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.syntax.SqlText;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Writes a tree as SQL, with quotes around every name and parentheses wherever precedence could matter. */
public final class Printer extends NodeWriter {
    private final StringBuilder sql = new StringBuilder();
    private final UnaryOperator<String> names;
    private final Predicate<Node> masked;

    private Printer(UnaryOperator<String> names, Predicate<Node> masked) {
        this.names = names;
        this.masked = masked;
    }

    public static String print(Node node) {
        return printMasking(node, part -> false);
    }

    /** With NULL in the place of each node that passes the test. */
    public static String printMasking(Node node, Predicate<Node> masked) {
        return new Printer(UnaryOperator.identity(), masked).write(node);
    }

    /** A text that is equal for two nodes if they are written alike, apart from layout and needless parentheses. */
    public static String spelling(Node node, Dialect dialect) {
        return new Printer(dialect::comparable, part -> false).write(node);
    }

    private String write(Node node) {
        bare(node);
        return sql.toString();
    }

    @Override
    NodeWriter text(String text) {
        sql.append(text);
        return this;
    }

    @Override
    NodeWriter name(String name) {
        return text(SqlText.quoteName(names.apply(name)));
    }

    @Override
    NodeWriter bare(Node node) {
        if (masked.test(node)) {
            return text("NULL");
        }
        node.writeTo(this);
        return this;
    }
}
