package dev.millrace.planner.bind;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Binds the predicates over rows that are written out, such as {@code (a, b) > (?, ?)}. */
final class RowPredicates {
    private final ScalarBinder binder;
    private final CallFactory calls;

    RowPredicates(ScalarBinder binder, CallFactory calls) {
        this.binder = binder;
        this.calls = calls;
    }

    /** The fields of a row that is written out; any other expression stands for itself. */
    static List<Expression> fields(Expression expression) {
        return expression instanceof Expression.Row row ? row.fields() : List.of(expression);
    }

    /** Equal rows are equal fields, and in that form can be the keys of a join. */
    Scalar compare(Operation comparison, Expression left, Expression right) {
        List<Expression> operands = List.of(left, right);
        List<List<Scalar>> fields = Lists.map(operands, this::bindFields);
        boolean isEquality = comparison == Operation.EQUAL || comparison == Operation.NOT_DISTINCT;
        if (!isEquality || !isRow(left) || !isRow(right) || !comparesDirectly(fields.get(0), fields.get(1))) {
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

    private List<Scalar> bindFields(Expression operand) {
        return binder.bindAll(fields(operand));
    }

    private static boolean isRow(Expression operand) {
        return operand instanceof Expression.Row;
    }

    static boolean comparesDirectly(List<Scalar> left, List<Scalar> right) {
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
                    isRow(operands.get(index))
                            ? SqlTemplate.function("ROW", fields.get(index).size())
                            : SqlTemplate.of("", ""));
        }
        return calls.other(
                predicate.around(spellings),
                fields.stream().flatMap(List::stream).toList());
    }
}
