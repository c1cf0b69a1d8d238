package dev.millrace.planner.parse;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.expression.Lists;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Select;

/** Lowers names, constants and CASE, and hands the other expressions on. */
final class ExpressionLowering {
    private final Lowering lowering;

    ExpressionLowering(Lowering lowering) {
        this.lowering = lowering;
    }

    Expression expression(Parts written) {
        lowering.checkpoint().run();
        Parts node = Lowering.unwrap(written);
        if (node.is(Column.class)) {
            return column(node);
        }
        if (ConditionLowering.isCondition(node)) {
            return new ConditionLowering(lowering).condition(node);
        }
        if (OperatorChain.isOperator(node)) {
            return new OperatorChain(lowering, node).lower();
        }
        if (node.is(Function.class)) {
            return new CallLowering(lowering).call(node);
        }
        if (node.is(AnalyticExpression.class)) {
            return new CallLowering(lowering).analyticCall(node);
        }
        if (node.is(CaseExpression.class)) {
            return cases(node);
        }
        if (node.is(ExpressionList.class)) {
            return new Expression.Row(lowering.expressions(node.elements()));
        }
        return node.is(Select.class)
                ? new Expression.Subquery(Expression.Subquery.Use.SCALAR, lowering.query(node))
                : constant(node);
    }

    Expression.Column column(Parts node) {
        return new Expression.Column(
                node.ignoring("tableDelimiter")
                        .optionalChild("table")
                        .map(lowering::dottedName)
                        .orElse(List.of()),
                lowering.name(node, "columnName"));
    }

    /** The items of an IN list, with those that were kept from JSqlParser restored. */
    List<Expression> listItems(List<Parts> items) {
        Optional<LongLists.Items> hidden = items.size() == 1 && items.get(0).is(Column.class)
                ? lowering.vocabulary()
                        .list(items.get(0).ignoring("tableDelimiter").text("columnName"))
                : Optional.empty();
        return hidden.map(list -> Lists.map(list.pieces(), this::constant))
                .orElseGet(() -> lowering.expressions(items));
    }

    private Expression constant(String piece) {
        lowering.checkpoint().run();
        return switch (piece.charAt(0)) {
            case '\'' -> literal(piece.substring(1, piece.length() - 1));
            case '?' -> new Expression.Parameter(Integer.parseInt(piece.substring(1)));
            default -> new Expression.Constant(piece);
        };
    }

    private Expression constant(Parts node) {
        if (node.is(NullValue.class)) {
            return new Expression.Constant("NULL");
        }
        if (node.is(BooleanValue.class)) {
            return new Expression.Constant(node.flag("value") ? "TRUE" : "FALSE");
        }
        if (node.is(LongValue.class)) {
            return new Expression.Constant(node.text("stringValue"));
        }
        if (node.is(JdbcParameter.class)) {
            return new Expression.Parameter(Integer.parseInt(
                    node.ignoring("parameterCharacter", "useFixedIndex").text("index")));
        }
        if (node.is(StringValue.class)) {
            return literal(node.ignoring("quoteStr").text("value"));
        }
        throw refuse("this kind of expression");
    }

    private Expression literal(String placeholder) {
        return new Expression.Constant(lowering.vocabulary().literal(placeholder));
    }

    private Expression cases(Parts node) {
        return new Expression.Case(
                lowering.optionalExpression(node, "switchExpression"),
                Lists.map(
                        node.children("whenClauses"),
                        when -> new Expression.When(
                                tests(when.child("whenExpression")),
                                lowering.expression(when.child("thenExpression")))),
                lowering.optionalExpression(node, "elseExpression"));
    }

    private List<Expression> tests(Parts when) {
        return lowering.expressions(
                lowering.isMarked(when, Vocabulary.Marker.WHEN) ? Lowering.arguments(when) : List.of(when));
    }
}
