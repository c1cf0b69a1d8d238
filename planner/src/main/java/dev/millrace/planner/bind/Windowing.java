package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.plan.WindowFrame;
import dev.millrace.planner.plan.WindowFunction;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.WindowElement;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/** The window functions of one block, collected while its select list is bound, and computed after HAVING. */
final class Windowing {

    private final BlockContext context;
    private final Map<String, WindowDefinition> named = new HashMap<>();
    private final Map<String, Symbol> results = new HashMap<>();
    private final Map<Symbol, Scalar> inputs = new LinkedHashMap<>();
    private final Map<Scalar, Symbol> inputSymbols = new HashMap<>();
    private final Map<Window, List<WindowCall>> calls = new LinkedHashMap<>();

    private record Window(List<Symbol> partition, List<SortKey> order) {}

    /** A window as written, with the clauses that it lacks taken from the one that it extends. */
    private record Clauses(
            List<Expression> partition,
            List<OrderByElement> order,
            @Nullable WindowElement frame) {}

    Windowing(BlockContext context, PlainSelect select) {
        this.context = context;
        if (select.getWindowDefinitions() != null) {
            select.getWindowDefinitions().forEach(definition -> named.put(definition.getWindowName(), definition));
        }
    }

    /** What the functions read of the block's rows. */
    Collection<Scalar> inputs() {
        return inputSymbols.keySet();
    }

    Collection<Symbol> results() {
        return results.values();
    }

    Scalar bind(AnalyticExpression written, ScalarBinder binder) {
        Symbol known = results.get(written.toString());
        if (known != null) {
            return known;
        }
        WindowDefinition definition =
                written.getWindowName() == null ? written.getWindowDefinition() : named.get(written.getWindowName());
        if (definition == null || written.getFuncOrderBy() != null) {
            throw refuse("this form of window function");
        }
        Clauses clauses = clauses(definition);
        List<SortKey> order = new ArrayList<>();
        boolean ordered = false;
        for (OrderByElement element : clauses.order()) {
            Scalar key = binder.bind(element.getExpression());
            ordered |= !Scalars.isConstant(key);
            order.add(context.sortKey(input(key), element));
        }
        WindowFrame frame = new FrameBinder(context, binder, order, this::input).bind(clauses.frame());
        if (!ordered && clauses.frame() != null) {
            H2Defects.checkFrameWithoutOrder(
                    frame, binder.aggregateSyntax(written).isPresent());
        }

        Window window = new Window(
                Lists.distinct(Lists.map(clauses.partition(), key -> input(binder.bind(key)))),
                SortKey.withoutRepeats(order));
        WindowCall call = call(written, binder, frame, !order.isEmpty());
        calls.computeIfAbsent(window, added -> new ArrayList<>()).add(call);
        results.put(written.toString(), call.output());
        return call.output();
    }

    /** Adds the functions to the block's rows, which are first brought into the order in which H2 has them. */
    void addTo(PlanBuilder rows, List<SortKey> groupOrder) {
        if (calls.isEmpty()) {
            return;
        }
        rows.add(input -> ProjectNode.extending(SortNode.of(input, groupOrder), inputs));
        calls.forEach((window, functions) ->
                rows.add(input -> new WindowNode(input, window.partition(), window.order(), List.copyOf(functions))));
    }

    private Clauses clauses(WindowDefinition definition) {
        ExpressionList<?> keys = definition.getPartitionExpressionList();
        List<Expression> partition = keys == null ? List.of() : List.copyOf(keys);
        List<OrderByElement> order =
                definition.getOrderByElements() == null ? List.of() : definition.getOrderByElements();
        WindowElement frame = definition.getWindowElement();
        if (partition.isEmpty() || !context.vocabulary().isMarked(partition.get(0), Vocabulary.Marker.PARENT_WINDOW)) {
            return new Clauses(partition, order, frame);
        }
        WindowDefinition parent = named.get(
                ScalarBinder.arguments((Function) partition.get(0)).get(0).toString());
        if (parent == null) {
            throw refuse("a window of an enclosing query");
        }
        Clauses inherited = clauses(parent);
        return new Clauses(
                partition.size() > 1 ? partition.subList(1, partition.size()) : inherited.partition(),
                order.isEmpty() ? inherited.order() : order,
                frame == null ? inherited.frame() : frame);
    }

    private WindowCall call(AnalyticExpression written, ScalarBinder binder, WindowFrame frame, boolean hasOrder) {
        Optional<Grouping.Syntax> aggregate = binder.aggregateSyntax(written);
        if (aggregate.isPresent()) {
            return aggregate(aggregate.get(), binder, frame, hasOrder);
        }
        String name = context.name(written.getName());
        List<Scalar> arguments = Lists.map(ScalarBinder.arguments(written), binder::bind);
        WindowFunction function = Arrays.stream(WindowFunction.values())
                .filter(candidate -> candidate != WindowFunction.AGGREGATE
                        && nameOf(candidate).equals(name))
                .findFirst()
                .orElseThrow(() -> refuse("the window function " + name));
        SqlType type = switch (function) {
            case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> SqlType.BIGINT;
            case PERCENT_RANK, CUME_DIST, RATIO_TO_REPORT -> SqlType.DOUBLE;
            default -> arguments.get(0).type();
        };
        boolean ignoreNulls = written.isIgnoreNulls() || written.isIgnoreNullsOutside();
        return new WindowCall(
                context.symbols().create(name, type),
                function,
                null,
                Lists.map(completed(function, arguments), this::input),
                ignoreNulls,
                frame);
    }

    private static String nameOf(WindowFunction function) {
        return function == WindowFunction.NTH_VALUE_FROM_LAST ? Vocabulary.NTH_VALUE_FROM_LAST : function.name();
    }

    private WindowCall aggregate(Grouping.Syntax syntax, ScalarBinder binder, WindowFrame frame, boolean hasOrder) {
        String name = syntax.name();
        List<Scalar> arguments = binder.bindArguments(syntax);
        if (hasOrder) {
            H2Defects.checkAggregateInOrderedWindow(syntax, arguments);
        }
        Scalar filter = syntax.filter() == null ? Literal.TRUE : binder.bindCondition(syntax.filter());
        UnaryOperator<Scalar> filtered = value -> filter.equals(Literal.TRUE) ? value : Scalars.onlyIf(filter, value);
        if (hasFrameAggregate(syntax, arguments)) {
            AggregateFunction function = Grouping.function(name);
            Scalar value = Grouping.converted(arguments.get(0), name, context.calls());
            Symbol output = context.symbols().create(name, function.resultType(value.type()));
            return new WindowCall(
                    output, WindowFunction.AGGREGATE, function, List.of(input(filtered.apply(value))), false, frame);
        }
        if (name.equals("ANY_VALUE")
                || (frame.end().unbounded() && !frame.start().unbounded())) {
            // H2 feeds such a frame backwards.
            throw refuse(name + " over this frame");
        }
        HostAggregate aggregate = HostAggregate.of(syntax, arguments, context.calls());
        return new WindowCall(
                context.symbols().create(name, aggregate.type()),
                WindowFunction.AGGREGATE,
                AggregateFunction.OTHER,
                List.of(input(filtered.apply(aggregate.row()))),
                false,
                frame,
                aggregate.spelling());
    }

    /** The engine combines partial results in any order, which would show in the last digits of a sum of REALs. */
    private static boolean hasFrameAggregate(Grouping.Syntax syntax, List<Scalar> arguments) {
        if (syntax.distinct() || HostAggregate.isNeededFor(syntax, arguments)) {
            return false;
        }
        return switch (Grouping.function(syntax.name())) {
            case COUNT, MIN, MAX -> true;
            case SUM, AVG -> arguments.get(0).type().kind() != TypeKind.REAL;
            default -> false;
        };
    }

    /** The arguments with their defaults, in the types that the executor expects. */
    private List<Scalar> completed(WindowFunction function, List<Scalar> given) {
        CallFactory factory = context.calls();
        return switch (function) {
            case NTILE -> List.of(factory.convert(given.get(0), SqlType.BIGINT));
            case RATIO_TO_REPORT -> List.of(factory.convert(given.get(0), SqlType.DOUBLE));
            case NTH_VALUE, NTH_VALUE_FROM_LAST ->
                List.of(given.get(0), factory.convert(given.get(1), SqlType.INTEGER));
            case LAG, LEAD ->
                List.of(
                        given.get(0),
                        given.size() > 1
                                ? factory.convert(given.get(1), SqlType.INTEGER)
                                : new Literal(1L, SqlType.INTEGER),
                        given.size() > 2
                                ? factory.convert(given.get(2), given.get(0).type())
                                : Literal.nullOf(given.get(0).type()));
            default -> given;
        };
    }

    private Symbol input(Scalar value) {
        if (value instanceof BoundParameter) {
            throw refuse("a parameter as the value of a window function");
        }
        if (value instanceof Symbol symbol
                && (context.outer() == null || !context.outer().defines(symbol))) {
            inputSymbols.put(symbol, symbol);
            return symbol;
        }
        return inputSymbols.computeIfAbsent(value, added -> {
            Symbol symbol = context.symbols().create("ARG", value.type());
            // A frame's boundary is computed from a sort key, which may be another input.
            inputs.put(symbol, Scalars.substitute(value, inputs));
            return symbol;
        });
    }
}
