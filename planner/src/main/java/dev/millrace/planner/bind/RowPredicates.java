package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.NotEqualsTo;

/** Binds the predicates over rows that are written out, such as {@code (a, b) > (?, ?)}. */
final class RowPredicates {
    private final ScalarBinder binder;
    private final CallFactory calls;

    RowPredicates(ScalarBinder binder, CallFactory calls) {
        this.binder = binder;
        this.calls = calls;
    }

    /** Equal rows are equal fields, and in that form can be the keys of a join. */
    Scalar compare(Operation comparison, Expression left, Expression right) {
        List<Expression> operands = List.of(left, right);
        List<List<Scalar>> fields = Lists.map(operands, this::bindFields);
        boolean isEquality = comparison == Operation.EQUAL || comparison == Operation.NOT_DISTINCT;
        if (!isEquality
                || !binder.isRow(left)
                || !binder.isRow(right)
                || !comparesDirectly(fields.get(0), fields.get(1))) {
            return inH2(SqlTemplate.of(comparison, 2), operands, fields);
        }
        return Predicates.and(IntStream.range(0, fields.get(0).size())
                .mapToObj(field -> calls.compare(
                        comparison, fields.get(0).get(field), fields.get(1).get(field)))
                .toList());
    }

    /** @param operands the row, and then the list */
    Scalar in(List<Expression> operands) {
        return inH2(SqlTemplate.of(Operation.IN, operands.size()), operands, Lists.map(operands, this::bindFields));
    }

    /** H2 may merge equalities on one row into an IN list, which is unknown for a row with any NULL field. */
    void checkNoRowIsTestedTwice(Collection<Expression> terms) {
        Set<String> tested = new HashSet<>();
        Deque<Expression> pending = new ArrayDeque<>(terms);
        while (!pending.isEmpty()) {
            Expression term = ScalarBinder.unwrap(pending.pop());
            if (term instanceof AndExpression || term instanceof OrExpression) {
                pending.addAll(operands(term));
            } else if (term instanceof NotExpression not) {
                pending.add(not.getExpression());
            } else if (term instanceof EqualsTo || term instanceof NotEqualsTo || term instanceof InExpression) {
                for (Expression row : Lists.filter(operands(term), binder::isRow)) {
                    if (!tested.add(binder.fields(row).toString())) {
                        throw QueryUseOptimizerChecker.refuse(
                                "several equalities on one row value, which H2 treats as an IN list");
                    }
                }
            }
        }
    }

    private static List<Expression> operands(Expression term) {
        return term instanceof BinaryExpression binary
                ? List.of(binary.getLeftExpression(), binary.getRightExpression())
                : List.of(((InExpression) term).getLeftExpression());
    }

    private List<Scalar> bindFields(Expression operand) {
        return Lists.map(binder.fields(operand), binder::bind);
    }

    private static boolean comparesDirectly(List<Scalar> left, List<Scalar> right) {
        return left.size() == right.size()
                && IntStream.range(0, left.size()).allMatch(field -> {
                    SqlType type = left.get(field).type();
                    return type.kind() != TypeKind.CHAR
                            && type.comparesDirectlyWith(right.get(field).type());
                });
    }

    /** The rows are spelled out in the template, as H2's treatment of them depends on which fields are constants. */
    private Scalar inH2(SqlTemplate predicate, List<Expression> operands, List<List<Scalar>> fields) {
        List<SqlTemplate> spellings = new ArrayList<>();
        for (int index = 0; index < operands.size(); index++) {
            spellings.add(
                    binder.isRow(operands.get(index))
                            ? SqlTemplate.function("ROW", fields.get(index).size())
                            : SqlTemplate.of("", ""));
        }
        return calls.other(
                predicate.around(spellings),
                fields.stream().flatMap(List::stream).toList());
    }
}
