package dev.millrace.planner.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a select list. */
public sealed interface SelectItem extends Node {
    /** One result column. */
    record Value(Expression expression, @Nullable String alias) implements SelectItem {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(expression);
            if (alias != null) {
                out.text(" AS ").name(alias);
            }
        }
    }

    /**
     * A {@code *}.
     *
     * @param qualifiers none for the columns of all tables
     */
    record Wildcard(List<String> qualifiers, List<Expression.Column> except) implements SelectItem {
        @Override
        public void writeTo(NodeWriter out) {
            out.qualifiers(qualifiers).text("*").clause(" EXCEPT (", except).textIf(!except.isEmpty(), ")");
        }
    }
}
