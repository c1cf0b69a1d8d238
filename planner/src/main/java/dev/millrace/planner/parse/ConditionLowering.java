package dev.millrace.planner.parse;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Condition;
import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.Query;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.type.ReasonCode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.expression.AnyComparisonExpression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.statement.select.Select;

/** Lowers logical operators, comparisons and the other predicates. */
final class ConditionLowering {
    private static final Map<String, Operation> COMPARISONS = Map.of(
            "=", Operation.EQUAL,
            "<>", Operation.NOT_EQUAL,
            "!=", Operation.NOT_EQUAL,
            "<", Operation.LESS,
            "<=", Operation.LESS_OR_EQUAL,
            ">", Operation.GREATER,
            ">=", Operation.GREATER_OR_EQUAL);
    private static final List<Class<?>> CONDITIONS = List.of(
            ComparisonOperator.class,
            AndExpression.class,
            OrExpression.class,
            NotExpression.class,
            Between.class,
            InExpression.class,
            LikeExpression.class,
            IsNullExpression.class,
            IsBooleanExpression.class,
            IsDistinctExpression.class,
            ExistsExpression.class);

    private final Lowering lowering;

    ConditionLowering(Lowering lowering) {
        this.lowering = lowering;
    }

    static boolean isCondition(Parts node) {
        return CONDITIONS.stream().anyMatch(node::is);
    }

    Expression condition(Parts node) {
        if (node.is(AndExpression.class) || node.is(OrExpression.class)) {
            return new Condition.Connective(
                    node.is(AndExpression.class) ? Operation.AND : Operation.OR, lowering.expressions(terms(node)));
        }
        if (node.is(NotExpression.class)) {
            return new Condition.Not(lowering.expression(node.child("expression")));
        }
        if (node.is(ExistsExpression.class)) {
            Expression exists =
                    new Expression.Subquery(Expression.Subquery.Use.EXISTS, query(node.child("rightExpression")));
            return node.flag("not") ? new Condition.Not(exists) : exists;
        }
        Expression left = operand(node, "leftExpression");
        return node.is(ComparisonOperator.class) ? comparison(node, left) : predicate(node, left, node.flag("not"));
    }

    /** A WHERE, HAVING or QUALIFY clause. H2 pairs the first two terms of an AND that opens one. */
    Expression clause(Parts node) {
        if (!node.is(AndExpression.class) && !node.is(OrExpression.class)) {
            return lowering.expression(node);
        }
        List<Parts> terms = terms(node);
        if (node.is(OrExpression.class)) {
            return new Condition.Connective(
                    Operation.OR,
                    Lists.concat(List.of(clause(terms.get(0))), lowering.expressions(terms.subList(1, terms.size()))));
        }
        Expression pair = new Condition.Connective(Operation.AND, lowering.expressions(terms.subList(0, 2)));
        return terms.size() == 2
                ? pair
                : new Condition.Connective(
                        Operation.AND,
                        Lists.concat(List.of(pair), lowering.expressions(terms.subList(2, terms.size()))));
    }

    /** Walks the left spine in a loop, as generated SQL can have thousands of terms. */
    private static List<Parts> terms(Parts root) {
        Deque<Parts> terms = new ArrayDeque<>();
        Parts rest = root;
        while (rest.isSameKind(root)) {
            terms.push(rest.child("rightExpression"));
            rest = rest.child("leftExpression");
        }
        terms.push(rest);
        return List.copyOf(terms);
    }

    private Expression comparison(Parts node, Expression left) {
        Operation operation = COMPARISONS.get(node.text("operator"));
        if (operation == null) {
            throw Parts.unreadable();
        }
        Parts right = node.child("rightExpression");
        Optional<SqlTemplate> typeTest = lowering.templateOf(right, Vocabulary.TYPE_TEST);
        if (typeTest.isPresent()) {
            return new Expression.Form(typeTest.get(), List.of(left));
        }
        boolean allElements = lowering.isMarked(right, Vocabulary.Marker.ALL);
        if (allElements || lowering.isMarked(right, Vocabulary.Marker.ANY)) {
            return new Condition.QuantifiedArray(
                    operation, left, allElements, lowering.expression(Lowering.onlyArgument(right)));
        }
        boolean allRows = lowering.isMarked(right, Vocabulary.Marker.ALL_QUERY);
        if (allRows || lowering.isMarked(right, Vocabulary.Marker.ANY_QUERY)) {
            return new Condition.Quantified(
                    operation, left, allRows, query(Lowering.unwrap(Lowering.onlyArgument(right))));
        }
        return new Condition.Comparison(operation, left, lowering.operand(right));
    }

    private Expression predicate(Parts node, Expression left, boolean negated) {
        if (node.is(Between.class)) {
            return new Condition.Between(
                    left,
                    negated,
                    node.ignoring("usingAsymmetric").flag("usingSymmetric"),
                    operand(node, "betweenExpressionStart"),
                    operand(node, "betweenExpressionEnd"));
        }
        if (node.is(InExpression.class)) {
            return in(left, negated, node.child("rightExpression"));
        }
        if (node.is(LikeExpression.class) && node.text("likeKeyWord").equals(Vocabulary.INTERSECTS) && !negated) {
            return new Expression.Form(SqlTemplate.infix("&&", 2), List.of(left, operand(node, "rightExpression")));
        }
        if (node.is(LikeExpression.class)) {
            return new Condition.Like(
                    left,
                    negated,
                    node.constant("likeKeyWord", Condition.Like.Kind.class),
                    operand(node, "rightExpression"),
                    node.optionalChild("escapeExpression")
                            .map(lowering::operand)
                            .orElse(null));
        }
        if (node.is(IsNullExpression.class)) {
            return new Condition.IsNull(left, negated);
        }
        if (node.is(IsBooleanExpression.class)) {
            return new Condition.IsTruth(left, negated, node.flag("isTrue"));
        }
        if (node.child("rightExpression").is(AnyComparisonExpression.class)) {
            throw refuse("IS DISTINCT FROM with ANY or ALL");
        }
        return new Condition.IsDistinct(left, negated, operand(node, "rightExpression"));
    }

    private Expression in(Expression left, boolean negated, Parts right) {
        if (!right.is(ParenthesedExpressionList.class)) {
            return new Condition.InQuery(left, negated, query(right));
        }
        if (Lowering.unwrap(right).is(Select.class)) {
            return new Condition.InQuery(left, negated, query(Lowering.unwrap(right)));
        }
        return new Condition.InList(left, negated, new ExpressionLowering(lowering).listItems(right.elements()));
    }

    private Query query(Parts node) {
        if (!node.is(Select.class)) {
            throw refuse(ReasonCode.CHAINED_PREDICATES, "predicates chained without parentheses");
        }
        return lowering.query(node);
    }

    private Expression operand(Parts node, String field) {
        return lowering.operand(node.child(field));
    }
}
