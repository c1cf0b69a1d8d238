package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.Query;
import dev.millrace.planner.ast.SortItem;
import dev.millrace.planner.ast.Window;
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
import dev.millrace.planner.quirks.WindowFrames;
import dev.millrace.planner.type.ReasonCode;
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
import java.util.stream.IntStream;

/** The window functions of one block, collected while its select list is bound, and computed after HAVING. */
final class Windowing {

    private final BlockContext context;
    private final Map<String, Window> named = new HashMap<>();
    private final Map<String, Symbol> results = new HashMap<>();
    private final Map<Symbol, Scalar> inputs = new LinkedHashMap<>();
    private final Map<Scalar, Symbol> inputSymbols = new HashMap<>();
    private final Map<Keys, List<WindowCall>> calls = new LinkedHashMap<>();

    private record Keys(List<Symbol> partition, List<SortKey> order) {}

    Windowing(BlockContext context, Query.Select select) {
        this.context = context;
        select.windows().forEach(definition -> named.put(context.name(definition.name()), definition.window()));
    }

    /** What the functions read of the block's rows. */
    Collection<Scalar> inputs() {
        return inputSymbols.keySet();
    }

    Collection<Symbol> results() {
        return results.values();
    }

    Scalar bind(Expression.Over written, ScalarBinder binder) {
        String spelling = context.spelling(written);
        Symbol known = results.get(spelling);
        if (known != null) {
            return known;
        }
        Window clauses = resolved(written.window());
        List<SortKey> order = new ArrayList<>();
        boolean ordered = false;
        for (SortItem element : clauses.order()) {
            Scalar key = binder.bind(element.key());
            ordered |= !Scalars.isConstant(key);
            order.add(context.sortKey(input(key), element));
        }
        WindowFrame frame = new FrameBinder(context, binder, order, this::input).bind(clauses.frame());
        if (!ordered && clauses.frame() != null) {
            WindowFrames.checkFrameWithoutOrder(
                    frame, Grouping.asAggregate(written.call()).isPresent());
        }

        Keys window = new Keys(
                Lists.distinct(Lists.map(clauses.partition(), key -> input(binder.bind(key)))),
                SortKey.withoutRepeats(order));
        WindowCall call = call(written, binder, frame, !order.isEmpty());
        calls.computeIfAbsent(window, added -> new ArrayList<>()).add(call);
        results.put(spelling, call.output());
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

    /** The window with the clauses that it lacks taken from the one that it extends. */
    private Window resolved(Window window) {
        if (window.parent() == null) {
            return window;
        }
        Window parent = named.get(context.name(window.parent()));
        if (parent == null) {
            throw refuse("a window of an enclosing query");
        }
        Window inherited = resolved(parent);
        return new Window(
                null,
                window.partition().isEmpty() ? inherited.partition() : window.partition(),
                window.order().isEmpty() ? inherited.order() : window.order(),
                window.frame() == null ? inherited.frame() : window.frame());
    }

    private WindowCall call(Expression.Over written, ScalarBinder binder, WindowFrame frame, boolean hasOrder) {
        Optional<Expression.Aggregate> aggregate = Grouping.asAggregate(written.call());
        if (aggregate.isPresent()) {
            return aggregate(aggregate.get(), binder, frame, hasOrder);
        }
        if (!(written.call() instanceof Expression.Function call)) {
            throw refuse("this form of window function");
        }
        String name = call.name();
        List<Scalar> arguments = binder.bindAll(call.arguments());
        WindowFunction function = function(written.fromLast() ? name + "_FROM_LAST" : name);
        SqlType type = switch (function) {
            case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> SqlType.BIGINT;
            case PERCENT_RANK, CUME_DIST, RATIO_TO_REPORT -> SqlType.DOUBLE;
            default -> arguments.get(0).type();
        };

        return new WindowCall(
                context.symbols().create(name, type),
                function,
                null,
                Lists.map(completed(function, arguments), this::input),
                written.ignoreNulls(),
                frame);
    }

    private static WindowFunction function(String name) {
        return Arrays.stream(WindowFunction.values())
                .filter(candidate -> candidate != WindowFunction.AGGREGATE
                        && candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> refuse("the window function " + name));
    }

    private WindowCall aggregate(
            Expression.Aggregate syntax, ScalarBinder binder, WindowFrame frame, boolean hasOrder) {
        String name = syntax.name();
        List<Scalar> arguments = binder.bindArguments(syntax);
        if (hasOrder) {
            WindowFrames.checkAggregateInOrderedWindow(syntax, arguments);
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
    private static boolean hasFrameAggregate(Expression.Aggregate syntax, List<Scalar> arguments) {
        if (syntax.distinct() || HostAggregate.isNeededFor(syntax, arguments)) {
            return false;
        }
        return switch (Grouping.function(syntax.name())) {
            case COUNT, MIN, MAX -> true;
            case SUM, AVG -> arguments.get(0).type().kind() != TypeKind.REAL;
            default -> false;
        };
    }

    /** The arguments in the types that the executor expects. */
    private List<Scalar> completed(WindowFunction function, List<Scalar> given) {
        CallFactory factory = context.calls();
        return switch (function) {
            case NTILE -> List.of(factory.convert(given.get(0), SqlType.BIGINT));
            case RATIO_TO_REPORT -> List.of(factory.convert(given.get(0), SqlType.DOUBLE));
            case NTH_VALUE, NTH_VALUE_FROM_LAST ->
                List.of(given.get(0), factory.convert(given.get(1), SqlType.INTEGER));
            case LAG, LEAD ->
                IntStream.range(0, given.size())
                        .mapToObj(index -> index == 0
                                ? given.get(0)
                                : factory.convert(
                                        given.get(index),
                                        index == 1
                                                ? SqlType.INTEGER
                                                : given.get(0).type()))
                        .toList();
            default -> given;
        };
    }

    private Symbol input(Scalar value) {
        if (value instanceof BoundParameter) {
            throw refuse(ReasonCode.UNTYPED_PARAMETER, "a parameter as the value of a window function");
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
