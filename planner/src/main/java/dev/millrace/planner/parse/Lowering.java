package dev.millrace.planner.parse;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.Query;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.ReasonCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import org.jspecify.annotations.Nullable;

/** What the classes that lower one statement share. Each of them turns {@link Parts} into one kind of node. */
record Lowering(Vocabulary vocabulary, Dialect dialect, Runnable checkpoint) {
    Query query(Parts node) {
        return new QueryLowering(this).query(node);
    }

    Expression expression(Parts node) {
        return new ExpressionLowering(this).expression(node);
    }

    List<Expression> expressions(List<Parts> nodes) {
        return Lists.map(nodes, this::expression);
    }

    @Nullable
    Expression optionalExpression(Parts owner, String field) {
        return owner.optionalChild(field).map(this::expression).orElse(null);
    }

    /** An operand of a predicate or an operator, where the two parsers disagree about bare predicates. */
    Expression operand(Parts node) {
        if (ConditionLowering.isCondition(node)) {
            throw refuse(ReasonCode.CHAINED_PREDICATES, "predicates chained without parentheses");
        }
        return expression(node);
    }

    /** The name whose placeholder is in the field. */
    String name(Parts owner, String field) {
        return vocabulary.name(owner.text(field));
    }

    /** The name that a column without qualifiers has. */
    String bareName(Parts node) {
        if (expression(node) instanceof Expression.Column column
                && column.qualifiers().isEmpty()) {
            return column.name();
        }
        throw Parts.unreadable();
    }

    /** The names between the dots of a table's name, as they are written. */
    List<String> dottedName(Parts table) {
        List<String> names =
                new ArrayList<>(Lists.map(table.ignoring("partDelimiters").texts("partItems"), vocabulary::name));
        Collections.reverse(names);
        return List.copyOf(names);
    }

    /** The placeholder of the function, if the node calls one by a simple name. */
    Optional<String> callee(Parts node) {
        List<String> names = node.is(Function.class) ? node.texts("nameparts") : List.of();
        return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
    }

    /** As {@link Expression.Function#name}, from the placeholders between the dots. */
    String functionName(List<String> placeholders) {
        List<String> names = Lists.map(placeholders, vocabulary::name);
        String first = dialect.comparable(names.get(0));
        return names.size() == 1 && first.equals(first.toUpperCase(Locale.ENGLISH))
                ? first
                : String.join(".", Lists.map(names, SqlText::quoteName));
    }

    boolean isMarked(Parts node, Vocabulary.Marker marker) {
        return callee(node).flatMap(vocabulary::marker).orElse(null) == marker;
    }

    /** The template, if the node is a special call of the given function. */
    Optional<SqlTemplate> templateOf(Parts node, String function) {
        return callee(node)
                .flatMap(vocabulary::specialCall)
                .filter(special -> special.function().equals(function))
                .map(Vocabulary.SpecialCall::template);
    }

    static List<Parts> arguments(Parts call) {
        return call.children("parameters");
    }

    static Parts onlyArgument(Parts call) {
        List<Parts> arguments = arguments(call);
        if (arguments.size() != 1) {
            throw Parts.unreadable();
        }
        return arguments.get(0);
    }

    /** The node without the parentheses around it. */
    static Parts unwrap(Parts node) {
        return node.is(ParenthesedExpressionList.class) && node.elements().size() == 1
                ? unwrap(node.elements().get(0))
                : node;
    }
}
