package dev.millrace.planner.view;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Computes an aggregation from the groups of a view. If they are the query's own, their aggregates are read as they
 * are. If they are finer, they are combined, which is wrong for DISTINCT aggregates and for sums of REALs.
 */
final class RollUp {
    private final AggregateNode aggregate;
    private final JoinBlock input;
    private final ViewMatch match;
    private final SymbolAllocator symbols;
    private final Map<Symbol, Scalar> arguments = new LinkedHashMap<>();
    private final Map<ViewShape.Measure, AggregateCall> combining = new LinkedHashMap<>();

    /** @param match of a grouped view with the aggregation's input */
    RollUp(AggregateNode aggregate, JoinBlock input, ViewMatch match, SymbolAllocator symbols) {
        this.aggregate = aggregate;
        this.input = input;
        this.match = match;
        this.symbols = symbols;
    }

    /** A plan with the aggregation's outputs, if the view has all that they need. */
    Optional<Plan> plan() {
        Optional<Map<Symbol, Scalar>> keys = forAll(aggregate.keys(), key -> match.equalValue(input.valueOf(key)));
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        if (match.viewKeys().isEmpty()) {
            // Such a view has its one row even if the tables have none, so that must be neither filtered nor joined.
            return aggregate.isGlobal() && !match.filtersRows() ? sameGroups(keys.get()) : Optional.empty();
        }
        return sameGroups(keys.get()).or(() -> coarserGroups(keys.get()));
    }

    private Optional<Plan> sameGroups(Map<Symbol, Scalar> keys) {
        boolean same = match.coversAllInputs()
                && match.viewKeys().stream()
                        .allMatch(key -> key.filter(keys::containsValue).isPresent());
        return same
                ? results(this::stored).map(results -> {
                    Map<Symbol, Scalar> outputs = new LinkedHashMap<>(keys);
                    outputs.putAll(results);
                    return ProjectNode.of(match.rows(), outputs);
                })
                : Optional.empty();
    }

    private Optional<Plan> coarserGroups(Map<Symbol, Scalar> keys) {
        return results(this::combined).map(results -> {
            Map<Symbol, Scalar> below = new LinkedHashMap<>(keys);
            below.putAll(arguments);
            Map<Symbol, Scalar> above = Lists.zip(aggregate.keys(), aggregate.keys());
            above.putAll(results);
            return ProjectNode.of(
                    new AggregateNode(
                            ProjectNode.of(match.rows(), below), aggregate.keys(), List.copyOf(combining.values())),
                    above);
        });
    }

    private Optional<Map<Symbol, Scalar>> results(Function<ViewShape.Measure, Optional<Scalar>> source) {
        Map<Symbol, AggregateCall> calls =
                Lists.zip(Lists.map(aggregate.calls(), AggregateCall::output), aggregate.calls());
        return forAll(calls.keySet(), output -> {
            ViewShape.Measure measure = ViewShape.Measure.of(requireNonNull(calls.get(output)), input);
            return source.apply(measure).or(() -> average(measure, output.type(), source));
        });
    }

    /** The aggregate for each of the view's groups. */
    private Optional<Scalar> stored(ViewShape.Measure measure) {
        Optional<Scalar> column = match.aggregate(measure).map(Scalar.class::cast);
        if (column.isPresent() || measure.distinct()) {
            return column;
        }
        Scalar argument = measure.argument();
        if (argument == null || (measure.function() == AggregateFunction.COUNT && match.isNeverNull(argument))) {
            return match.rowCount().map(Scalar.class::cast);
        }
        // What remains are aggregates of a value that is the same throughout a group, unless the group has no rows.
        Optional<Scalar> value = match.viewKeys().isEmpty() ? Optional.empty() : match.equalValue(argument);
        return switch (measure.function()) {
            case MIN, MAX -> value;
            case COUNT ->
                value.flatMap(counted -> match.rowCount()
                        .map(rows -> Scalars.when(Predicates.isNull(counted), Literal.bigint(0), rows)));
            default -> Optional.empty();
        };
    }

    /** The aggregate for each of the query's groups. */
    private Optional<Scalar> combined(ViewShape.Measure measure) {
        Optional<Scalar> partial = measure.distinct() ? Optional.empty() : stored(measure);
        return switch (measure.function()) {
            case MIN, MAX -> partial.map(value -> combine(measure.function(), value));
            case SUM -> partial.filter(RollUp::isExactSum).map(sum -> combine(AggregateFunction.SUM, sum));
            case COUNT ->
                partial.map(count -> new Call(
                        Operation.COALESCE,
                        List.of(combine(AggregateFunction.SUM, count), Literal.bigint(0)),
                        SqlType.BIGINT));
            default -> Optional.empty();
        };
    }

    private static Optional<Scalar> average(
            ViewShape.Measure measure, SqlType type, Function<ViewShape.Measure, Optional<Scalar>> source) {
        if (measure.function() != AggregateFunction.AVG || measure.distinct()) {
            return Optional.empty();
        }
        return source.apply(new ViewShape.Measure(AggregateFunction.SUM, measure.argument(), false))
                .filter(RollUp::isExactSum)
                .flatMap(sum -> source.apply(new ViewShape.Measure(AggregateFunction.COUNT, measure.argument(), false))
                        .map(count -> new Call(Operation.AVERAGE, List.of(sum, count), type)));
    }

    /** Only a sum of REALs is a DOUBLE, and so has been rounded. */
    private static boolean isExactSum(Scalar sum) {
        return sum.type().kind() != TypeKind.DOUBLE;
    }

    /** The total has the type of the partial results, as they have that of the query's aggregate. */
    private Scalar combine(AggregateFunction function, Scalar partial) {
        return combining
                .computeIfAbsent(new ViewShape.Measure(function, partial, false), key -> {
                    Symbol argument = partial instanceof Symbol column ? column : symbols.create("ARG", partial.type());
                    arguments.put(argument, partial);
                    return new AggregateCall(symbols.create(function.name(), partial.type()), function, argument);
                })
                .output();
    }

    /** The value of each symbol, unless one has none. */
    static Optional<Map<Symbol, Scalar>> forAll(Collection<Symbol> outputs, Function<Symbol, Optional<Scalar>> value) {
        Map<Symbol, Scalar> values = new LinkedHashMap<>();
        outputs.forEach(output -> value.apply(output).ifPresent(found -> values.put(output, found)));
        return values.size() == outputs.size() ? Optional.of(values) : Optional.empty();
    }
}
