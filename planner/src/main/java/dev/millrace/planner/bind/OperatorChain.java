package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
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
    private final ScalarBinder binder;
    private final CallFactory calls;
    private final Deque<Expression> operands = new ArrayDeque<>();
    private final Deque<BinaryExpression> operators = new ArrayDeque<>();

    OperatorChain(ScalarBinder binder, CallFactory calls, Expression root) {
        this.binder = binder;
        this.calls = calls;
        flatten(root);
    }

    static boolean isOperator(Expression expression) {
        return expression instanceof Concat || arithmetic(expression) != Operation.OTHER;
    }

    Scalar bind() {
        List<Scalar> parts = new ArrayList<>(List.of(sum()));
        while (operators.poll() != null) {
            Optional<SqlTemplate> match = binder.vocabulary().templateOf(operands.element(), Vocabulary.MATCH);
            if (match.isPresent()) {
                operands.remove();
                operators.remove();
                parts = new ArrayList<>(List.of(calls.other(match.get(), List.of(concatenation(parts), sum()))));
            } else {
                parts.add(sum());
            }
        }
        return concatenation(parts);
    }

    private Scalar concatenation(List<Scalar> parts) {
        return parts.size() == 1 ? parts.get(0) : calls.other(SqlTemplate.infix("||", parts.size()), parts);
    }

    private void flatten(Expression root) {
        Deque<BinaryExpression> spine = new ArrayDeque<>();
        Expression leftmost = root;
        while (isOperator(leftmost)) {
            spine.push((BinaryExpression) leftmost);
            leftmost = ((BinaryExpression) leftmost).getLeftExpression();
        }
        operands.add(leftmost);
        for (BinaryExpression operator : spine) {
            operators.add(operator);
            flatten(operator.getRightExpression());
        }
    }

    private Scalar sum() {
        Scalar result = product();
        while (operators.peek() instanceof Addition || operators.peek() instanceof Subtraction) {
            result = calls.arithmetic(arithmetic(operators.remove()), List.of(result, product()));
        }
        return result;
    }

    private Scalar product() {
        Scalar result = term();
        while (operators.peek() instanceof Multiplication
                || operators.peek() instanceof Division
                || operators.peek() instanceof Modulo) {
            result = calls.arithmetic(arithmetic(operators.remove()), List.of(result, term()));
        }
        return result;
    }

    private Scalar term() {
        Expression operand = operands.remove();
        if (operand instanceof Column column && column.getColumnName().equals(Vocabulary.NEGATION)) {
            operators.remove();
            return calls.arithmetic(Operation.NEGATE, List.of(term()));
        }
        return binder.bindOperand(operand);
    }

    private static Operation arithmetic(Expression expression) {
        if (expression instanceof Addition) {
            return Operation.ADD;
        }
        if (expression instanceof Subtraction) {
            return Operation.SUBTRACT;
        }
        if (expression instanceof Multiplication) {
            return Operation.MULTIPLY;
        }
        if (expression instanceof Division) {
            return Operation.DIVIDE;
        }
        return expression instanceof Modulo ? Operation.MODULO : Operation.OTHER;
    }
}
