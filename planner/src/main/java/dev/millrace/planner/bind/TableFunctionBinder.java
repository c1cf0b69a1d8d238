package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.FromItem;
import dev.millrace.planner.ast.Nodes;
import dev.millrace.planner.catalog.ForeignTable;
import dev.millrace.planner.catalog.QualifiedName;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.RangeNode;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds the tables that are not stored anywhere: VALUES, SYSTEM_RANGE, those made of arrays, and the calls of table functions. */
final class TableFunctionBinder {
    private final BlockContext enclosing;
    private final BlockContext context;
    private final Scope scope;

    TableFunctionBinder(BlockContext context) {
        this.enclosing = context;
        // H2 prints a VALUES in FROM and parses it again, as it does a derived table.
        this.context = new BlockContext(context.binder(), context.ctes(), context.outer(), true);
        this.scope = new Scope(List.of(), Map.of(), context.outer());
    }

    BoundQuery bind(FromItem.Primary item) {
        if (item instanceof FromItem.Rows rows) {
            return values(Lists.map(rows.values().rows(), Expression.Row::fields));
        }
        if (item instanceof FromItem.ArrayTable table) {
            return query(new ArrayTableBinder(enclosing).table(table.columns()));
        }
        if (item instanceof FromItem.Unnest unnest) {
            return query(new ArrayTableBinder(enclosing).unnest(unnest.arrays(), unnest.withOrdinality()));
        }
        return range(Lists.map(((FromItem.TableFunction) item).call().arguments(), this::bound));
    }

    static boolean isRange(Expression.Function call) {
        return call.name().equals("SYSTEM_RANGE") || call.name().equals("GENERATE_SERIES");
    }

    /** H2 lets the arguments read no table, so they are known as soon as the parameters are. */
    ForeignTable foreign(Expression.Function call) {
        List<String> values = new ArrayList<>();
        List<String> withoutParameters = new ArrayList<>();
        for (Expression written : call.arguments()) {
            Literal literal = new ExtensionBinder(enclosing)
                    .known(new ScalarBinder(enclosing, scope).bind(written))
                    .orElseThrow(() -> refuse(
                            ReasonCode.TABLE_NOT_STORED,
                            "the table function " + call.name()
                                    + " over anything but constants, parameters and variables"));
            String sql = context.binder().host().sql(literal);
            values.add(sql);
            withoutParameters.add(Nodes.contains(written, Expression.Parameter.class) ? "NULL" : sql);
        }
        ForeignTable table = describe(call, values);
        // H2 may have asked for the columns before the parameters were set.
        if (!withoutParameters.equals(values)
                && !describe(call, withoutParameters).columns().equals(table.columns())) {
            throw refuse(ReasonCode.TABLE_NOT_STORED, "a table function whose columns depend on a parameter");
        }
        return table;
    }

    private ForeignTable describe(Expression.Function call, List<String> arguments) {
        return QualifiedName.parse(call.name())
                .flatMap(name -> context.binder().catalog().extensions().tableFunction(name, arguments))
                .orElseThrow(() -> refuse(ReasonCode.TABLE_NOT_STORED, "the table function " + call.name()));
    }

    private BoundQuery values(List<List<Expression>> written) {
        ScalarBinder binder = new ScalarBinder(context, scope);
        List<List<Scalar>> rows = new ArrayList<>();
        List<PlanBuilder> builders = new ArrayList<>();
        for (List<Expression> row : written) {
            rows.add(Lists.map(row, binder::bind));
            PlanBuilder builder = new PlanBuilder(ValuesNode.SINGLE_ROW, context.symbols());
            builder.addSubqueries(binder.takeSubqueries());
            builders.add(builder);
        }
        List<Symbol> outputs = new ArrayList<>();
        for (int column = 0; column < rows.get(0).size(); column++) {
            outputs.add(context.symbols().create("C" + (column + 1), columnType(rows, column)));
        }
        rows.replaceAll(row -> IntStream.range(0, row.size())
                .mapToObj(column -> context.calls()
                        .convert(row.get(column), outputs.get(column).type()))
                .toList());
        if (rows.stream().flatMap(List::stream).allMatch(Literal.class::isInstance)) {
            return query(new ValuesNode(
                    List.copyOf(outputs), Lists.map(rows, row -> Lists.map(row, Literal.class::cast))));
        }
        List<List<Symbol>> sources = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            PlanBuilder builder = builders.get(row);
            sources.add(Lists.map(rows.get(row), value -> builder.column(value, "VALUE")));
        }
        return query(
                new UnionNode(Lists.map(builders, PlanBuilder::build), List.copyOf(outputs), List.copyOf(sources)));
    }

    private SqlType columnType(List<List<Scalar>> rows, int column) {
        SqlType type = rows.get(0).get(column).type().declared();
        for (List<Scalar> row : rows) {
            if (row.get(column) instanceof BoundParameter) {
                throw refuse(
                        ReasonCode.UNTYPED_PARAMETER,
                        "a parameter without a CAST in VALUES, whose type H2 leaves open");
            }
            if (!row.get(column).type().equals(type)) {
                type = context.calls().commonType(type, row.get(column).type());
            }
        }
        EngineTypes.checkType(type, "a column of VALUES");
        return type;
    }

    private BoundQuery range(List<Long> bounds) {
        long first = bounds.get(0);
        long last = bounds.get(1);
        long step = bounds.size() > 2 ? bounds.get(2) : 1;
        if (step <= 0 || (first <= last && (last - first) % step != 0)) {
            // H2 answers MIN, MAX and ORDER BY from the bounds, as if the range went up to the last one.
            throw refuse("a SYSTEM_RANGE that does not count up to its last bound");
        }
        if (Stream.of(first, last, step).anyMatch(bound -> Math.abs((double) bound) > RangeNode.LARGEST_BOUND)) {
            throw refuse("a SYSTEM_RANGE near the limits of BIGINT");
        }
        long count = first > last ? 0 : (last - first) / step + 1;
        return query(new RangeNode(context.symbols().create("X", SqlType.BIGINT), first, step, count));
    }

    private long bound(Expression written) {
        Scalar value = context.calls().convert(new ScalarBinder(context, scope).bind(written), SqlType.BIGINT);
        if (new ExtensionBinder(context).known(value).map(Literal::value).orElse(null) instanceof Long number) {
            return number;
        }
        throw refuse("a SYSTEM_RANGE whose bounds are not constants, parameters or variables");
    }

    private BoundQuery query(Plan plan) {
        return new BoundQuery(
                plan,
                Lists.map(
                        plan.outputs(),
                        output -> new Field(context.dialect().comparable(output.name()), output, true)));
    }
}
