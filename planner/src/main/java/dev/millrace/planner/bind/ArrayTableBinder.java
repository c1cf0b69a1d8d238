package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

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
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.StringValue;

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
            if (context.reparsedByH2() && array instanceof Literal && isCast(written)) {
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

    /** @param arguments for each column its name, and then a cast of the array to the column's type */
    Plan table(List<Expression> arguments) {
        for (int index = 0; index < arguments.size(); index += 2) {
            Function cast = (Function) arguments.get(index + 1);
            Literal given = known(binder.bind(ScalarBinder.arguments(cast).get(0)));
            Literal converted = known(binder.bind(cast));
            // H2 assigns the elements, which fails on a long value where a cast would cut it short.
            Scalar unchanged = calls.compare(Operation.NOT_DISTINCT, given, converted);
            if (!calls.valueForThisExecution(unchanged).equals(Literal.TRUE)) {
                throw refuse("TABLE with values that do not fit their column");
            }
            add(context.name(arguments.get(index).toString()), converted);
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
    private boolean isTypedByParser(Expression written) {
        Expression expression = ScalarBinder.unwrap(written);
        if (context.vocabulary().isMarked(expression, Vocabulary.Marker.ARRAY)) {
            return ScalarBinder.arguments((Function) expression).stream().allMatch(this::isTypedByParser);
        }
        return isCast(expression)
                || expression instanceof LongValue
                || expression instanceof StringValue
                || expression instanceof BooleanValue
                || expression instanceof NullValue;
    }

    private boolean isCast(Expression written) {
        return context.vocabulary()
                .templateOf(ScalarBinder.unwrap(written), "CAST")
                .isPresent();
    }
}
