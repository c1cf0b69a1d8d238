package dev.millrace.planner.parse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.SqlTemplate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.operators.arithmetic.Addition;
import net.sf.jsqlparser.expression.operators.arithmetic.Concat;
import net.sf.jsqlparser.expression.operators.arithmetic.Division;
import net.sf.jsqlparser.expression.operators.arithmetic.Modulo;
import net.sf.jsqlparser.expression.operators.arithmetic.Multiplication;
import net.sf.jsqlparser.expression.operators.arithmetic.Subtraction;
import net.sf.jsqlparser.schema.Column;

/**
 * A run of arithmetic and concatenation operators without parentheses. It is flattened and grouped again by H2's
 * precedence, in which {@code ||} binds loosest.
 */
final class OperatorChain {
    private final Lowering lowering;
    private final Deque<Parts> operands = new ArrayDeque<>();
    private final Deque<Operation> operators = new ArrayDeque<>();

    OperatorChain(Lowering lowering, Parts root) {
        this.lowering = lowering;
        flatten(root);
    }

    static boolean isOperator(Parts node) {
        return node.is(Concat.class) || arithmetic(node) != Operation.OTHER;
    }

    Expression lower() {
        List<Expression> parts = new ArrayList<>(List.of(sum()));
        while (operators.poll() != null) {
            Optional<SqlTemplate> match = lowering.templateOf(operands.element(), Vocabulary.MATCH);
            if (match.isPresent()) {
                operands.remove();
                operators.remove();
                parts = new ArrayList<>(
                        List.of(new Expression.Form(match.get(), List.of(concatenation(parts), sum()))));
            } else {
                parts.add(sum());
            }
        }
        return concatenation(parts);
    }

    private static Expression concatenation(List<Expression> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : new Expression.Form(SqlTemplate.infix("||", parts.size()), List.copyOf(parts));
    }

    private void flatten(Parts root) {
        Deque<Parts> spine = new ArrayDeque<>();
        Parts leftmost = root;
        while (isOperator(leftmost)) {
            spine.push(leftmost);
            leftmost = leftmost.child("leftExpression");
        }
        operands.add(leftmost);
        for (Parts operator : spine) {
            operators.add(arithmetic(operator));
            flatten(operator.child("rightExpression"));
        }
    }

    private Expression sum() {
        Expression result = product();
        while (operators.peek() == Operation.ADD || operators.peek() == Operation.SUBTRACT) {
            result = new Expression.Arithmetic(operators.remove(), result, product());
        }
        return result;
    }

    private Expression product() {
        Expression result = term();
        while (operators.peek() == Operation.MULTIPLY
                || operators.peek() == Operation.DIVIDE
                || operators.peek() == Operation.MODULO) {
            result = new Expression.Arithmetic(operators.remove(), result, term());
        }
        return result;
    }

    private Expression term() {
        Parts operand = operands.remove();
        if (operand.is(Column.class)
                && operand.ignoring("tableDelimiter").text("columnName").equals(Vocabulary.NEGATION)) {
            operators.remove();
            return new Expression.Negation(term());
        }
        return lowering.operand(operand);
    }

    /** OTHER for a concatenation, and for what is no operator. */
    private static Operation arithmetic(Parts node) {
        if (node.is(Addition.class)) {
            return Operation.ADD;
        }
        if (node.is(Subtraction.class)) {
            return Operation.SUBTRACT;
        }
        if (node.is(Multiplication.class)) {
            return Operation.MULTIPLY;
        }
        if (node.is(Division.class)) {
            return Operation.DIVIDE;
        }
        return node.is(Modulo.class) ? Operation.MODULO : Operation.OTHER;
    }
}
