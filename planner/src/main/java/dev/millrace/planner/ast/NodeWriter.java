package dev.millrace.planner.ast;

import dev.millrace.planner.expression.SqlTemplate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives the parts of a {@link Node}. This is the one way to walk the tree, for printing and for searching. */
public abstract class NodeWriter {
    abstract NodeWriter text(String sql);

    abstract NodeWriter name(String name);

    /** A child without parentheses. */
    abstract NodeWriter bare(Node node);

    /** A child, in parentheses if it is an operator. */
    final NodeWriter node(Node node) {
        return node instanceof Expression expression && expression.isOperator() ? enclosed(node) : bare(node);
    }

    final NodeWriter enclosed(Node node) {
        return text("(").bare(node).text(")");
    }

    final NodeWriter textIf(boolean condition, String sql) {
        return condition ? text(sql) : this;
    }

    /** Nothing if the node is absent. */
    final NodeWriter clause(String keywords, @Nullable Node node) {
        return node == null ? this : text(keywords).node(node);
    }

    /** Nothing if the list is empty. */
    final NodeWriter clause(String keywords, List<? extends Node> nodes) {
        return textIf(!nodes.isEmpty(), keywords).list(nodes);
    }

    final NodeWriter list(List<? extends Node> nodes) {
        return separated(", ", nodes);
    }

    final NodeWriter separated(String separator, List<? extends Node> nodes) {
        for (int index = 0; index < nodes.size(); index++) {
            textIf(index > 0, separator).node(nodes.get(index));
        }
        return this;
    }

    /** A key of ORDER BY or GROUP BY, where a bare constant would be a position. */
    final NodeWriter key(Expression key) {
        return key instanceof Expression.Constant ? enclosed(key) : node(key);
    }

    /** Each name with a dot after it. */
    final NodeWriter qualifiers(List<String> names) {
        names.forEach(qualifier -> name(qualifier).text("."));
        return this;
    }

    /** The names in parentheses; nothing if there are none. */
    final NodeWriter columns(List<String> names) {
        for (int index = 0; index < names.size(); index++) {
            text(index == 0 ? "(" : ", ").name(names.get(index));
        }
        return textIf(!names.isEmpty(), ")");
    }

    final NodeWriter template(SqlTemplate template, List<Expression> arguments) {
        for (int index = 0; index < arguments.size(); index++) {
            text(template.fragments().get(index)).node(arguments.get(index));
        }
        return text(template.fragments().get(arguments.size()));
    }
}
