package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.FromItem;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Binds {@code UNNEST(?)} and {@code TABLE(id INT = ?)}, which make columns of arrays. H2 lets them read no table, so
 * their rows are known as soon as the parameters are.
 */
final class ArrayTableBinder {
    private final BlockContext context;
    private final CallFactory calls;
    private final ScalarBinder binder;
    private final List<Symbol> outputs = new ArrayList<>();
    private final List<List<Literal>> columns = new ArrayList<>();

    ArrayTableBinder(BlockContext context) {
        this.context = context;
        this.calls = context.calls();
        this.binder = new ScalarBinder(context, new Scope(List.of(), Map.of(), null));
    }

    Plan unnest(List<Expression> arrays, boolean withOrdinality) {
        for (Expression written : arrays) {
            Scalar array = binder.bind(written);
            if (context.reparsedByH2() && array instanceof Literal && written instanceof Expression.Cast) {
                throw refuse("UNNEST of a cast constant in a derived table or view, where H2 drops the cast");
            }
            Symbol column = add("C" + (outputs.size() + 1), known(array));
            if (!isTypedByParser(written)) {
                context.binder().openTypes().addUntyped(column);
            }
        }
        if (withOrdinality) {
            columns.add(LongStream.rangeClosed(1, rowCount())
                    .mapToObj(number -> new Literal(number, SqlType.INTEGER))
                    .toList());
            outputs.add(context.symbols().create("NORD", SqlType.INTEGER));
        }
        return rows();
    }

    Plan table(List<FromItem.ArrayColumn> written) {
        for (FromItem.ArrayColumn column : written) {
            Literal given = known(binder.bind(column.array()));
            Literal converted = known(binder.bind(new Expression.Cast(column.array(), column.type() + " ARRAY")));
            // H2 assigns the elements, which fails on a long value where a cast would cut it short.
            Scalar unchanged = calls.compare(Operation.NOT_DISTINCT, given, converted);
            if (!calls.valueForThisExecution(unchanged).equals(Literal.TRUE)) {
                throw refuse("TABLE with values that do not fit their column");
            }
            add(context.name(column.name()), converted);
        }
        return rows();
    }

    private Literal known(Scalar array) {
        Scalar value =
                array instanceof BoundParameter parameter ? parameter.bound() : calls.valueForThisExecution(array);
        if (value instanceof Literal literal && literal.type().name().equals("ARRAY")) {
            return literal;
        }
        throw refuse("a table function over anything but an array of constants and parameters");
    }

    private Symbol add(String name, Literal array) {
        SqlType type = calls.other(
                        SqlTemplate.of("", "[1]"), List.of(context.symbols().create(name, array.type())))
                .type();
        Symbol column = context.symbols().create(name, type);
        outputs.add(column);
        columns.add(Lists.map(calls.elements(array), element -> {
            if (element.value() != null && !element.type().name().equals(type.name())) {
                throw refuse("a table function over an array of mixed types");
            }
            return new Literal(element.value(), type);
        }));
        return column;
    }

    /** The shorter columns are filled up with NULLs. */
    private Plan rows() {
        List<List<Literal>> rows = new ArrayList<>();
        int count = rowCount();
        while (rows.size() < count) {
            int row = rows.size();
            rows.add(IntStream.range(0, outputs.size())
                    .mapToObj(column -> row < columns.get(column).size()
                            ? columns.get(column).get(row)
                            : Literal.nullOf(outputs.get(column).type()))
                    .toList());
        }
        return new ValuesNode(List.copyOf(outputs), List.copyOf(rows));
    }

    private int rowCount() {
        return columns.stream().mapToInt(List::size).max().orElse(0);
    }

    /** H2 declares the column before it has typed any expression, and knows only casts and literals then. */
    private static boolean isTypedByParser(Expression written) {
        return written instanceof Expression.Array array
                ? array.elements().stream().allMatch(ArrayTableBinder::isTypedByParser)
                : written instanceof Expression.Cast || written instanceof Expression.Constant;
    }
}
