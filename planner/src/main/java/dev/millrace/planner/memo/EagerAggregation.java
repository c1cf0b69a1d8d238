package dev.millrace.planner.memo;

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
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.Lineage;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Aggregate(Join(a, b)) may first aggregate a, by the columns that the joins and the grouping read of it, and combine
 * the partial results above. It is only an alternative: it pays if that shrinks a, and the joins would not have.
 * Wrong if a has no such columns, as a global aggregate would make a row out of an empty input.
 */
final class EagerAggregation {
    private static final double LEAST_REDUCTION = 4;
    private static final double LEAST_SHARE_JOINED = 0.25;

    private final AggregateNode aggregate;
    private final Map<Symbol, Scalar> definitions;
    private final JoinGraph graph;
    private final Memo memo;

    private EagerAggregation(AggregateNode aggregate, Map<Symbol, Scalar> definitions, JoinGraph graph, Memo memo) {
        this.aggregate = aggregate;
        this.definitions = definitions;
        this.graph = graph;
        this.memo = memo;
    }

    static void apply(GroupExpression expression, Memo memo) {
        if (!(expression.group().original().orElse(null) instanceof AggregateNode aggregate)
                || expression.group().logical().size() > 1) {
            return;
        }
        Plan joins = aggregate.input() instanceof ProjectNode project ? project.input() : aggregate.input();
        if (JoinGraph.isCluster(joins)
                && !aggregate.calls().isEmpty()
                && aggregate.calls().stream().allMatch(EagerAggregation::isDecomposable)) {
            EagerAggregation rule = new EagerAggregation(
                    aggregate,
                    aggregate.input() instanceof ProjectNode project ? project.assignments() : Map.of(),
                    new JoinGraph(joins),
                    memo);
            IntStream.range(0, rule.graph.size())
                    .mapToObj(vertex -> rule.below(vertex, memo.estimator().rows(joins)))
                    .flatMap(Optional::stream)
                    .findFirst()
                    .ifPresent(plan -> {
                        memo.insertInto(expression.group(), plan);
                        memo.recordFiring(Cascades.EAGER_AGGREGATION);
                    });
        }
    }

    /** A sum of REALs is left out: it depends on the order of the additions. */
    private static boolean isDecomposable(AggregateCall call) {
        return !call.distinct()
                && switch (call.function()) {
                    case COUNT, MIN, MAX, ANY_VALUE -> true;
                    case SUM -> call.output().type().kind() != TypeKind.DOUBLE;
                    default -> false;
                };
    }

    private Optional<Plan> below(int index, double joinedRows) {
        JoinGraph.Vertex vertex = graph.vertex(index);
        boolean padded = vertex.join() != null;
        Set<Symbol> own = Set.copyOf(vertex.plan().outputs());
        List<AggregateCall> pushed =
                Lists.filter(aggregate.calls(), call -> call.argument() == null || canMove(value(call), own, padded));
        List<AggregateCall> staying = Lists.filter(aggregate.calls(), call -> !pushed.contains(call));
        if ((vertex.join() != null && vertex.join().kind() != JoinKind.LEFT)
                || staying.stream().anyMatch(EagerAggregation::countsDuplicates)) {
            return Optional.empty();
        }
        Map<Symbol, Scalar> above = new LinkedHashMap<>();
        Scalars.symbols(new AggregateNode(aggregate.input(), aggregate.keys(), staying).expressions())
                .forEach(symbol -> above.put(symbol, definitions.getOrDefault(symbol, symbol)));
        List<Symbol> keys =
                Lists.filter(Lists.union(graph.joinColumns(), Scalars.symbols(above.values())), own::contains);
        double rows = memo.estimator().rows(vertex.plan());
        boolean worthwhile = !keys.isEmpty()
                && memo.estimator().distinctValues(keys, rows) * LEAST_REDUCTION <= rows
                && joinedRows >= LEAST_SHARE_JOINED * rows;
        if (!worthwhile || !keys.stream().allMatch(key -> Lineage.hasUniformValues(vertex.plan(), key))) {
            return Optional.empty();
        }
        return Optional.of(split(vertex, keys, pushed, staying, above));
    }

    private Plan split(
            JoinGraph.Vertex vertex,
            List<Symbol> keys,
            List<AggregateCall> pushed,
            List<AggregateCall> staying,
            Map<Symbol, Scalar> above) {
        SymbolAllocator symbols = memo.symbols();
        Map<Symbol, Scalar> arguments = new LinkedHashMap<>();
        List<AggregateCall> partials = new ArrayList<>();
        List<AggregateCall> finals = new ArrayList<>(staying);
        Map<Symbol, Scalar> results = Lists.zip(aggregate.outputs(), aggregate.outputs());
        for (AggregateCall call : pushed) {
            Symbol argument = call.argument() == null ? null : symbols.copy(call.argument());
            Symbol partial = symbols.copy(call.output());
            Symbol joined = symbols.copy(call.output());
            if (argument != null) {
                arguments.put(argument, value(call));
            }
            partials.add(new AggregateCall(partial, call.function(), argument));
            // A padded row counts as one row, and as no value.
            above.put(joined, argument == null ? coalesce(partial, 1) : partial);
            boolean counts = call.function() == AggregateFunction.COUNT;
            Symbol total = counts ? symbols.copy(call.output()) : call.output();
            finals.add(new AggregateCall(total, counts ? AggregateFunction.SUM : call.function(), joined));
            results.put(call.output(), counts ? coalesce(total, 0) : total);
        }
        Plan partial = new AggregateNode(ProjectNode.extending(vertex.plan(), arguments), keys, List.copyOf(partials));
        Plan joins = graph.build(graph.written(), input -> input == vertex.plan() ? partial : input);
        return ProjectNode.of(
                new AggregateNode(ProjectNode.of(joins, above), aggregate.keys(), List.copyOf(finals)), results);
    }

    /** Below the joins the value is computed for rows that they would drop, so it must not be one that can fail. */
    private static boolean canMove(Scalar value, Set<Symbol> own, boolean padded) {
        boolean mayFail = Scalars.contains(
                value,
                part -> part instanceof Call call
                        && (call.is(Operation.DIVIDE)
                                || call.is(Operation.MODULO)
                                || call.is(Operation.CAST)
                                || call.is(Operation.OTHER)));
        return Scalars.readsOnly(value, own) && !mayFail && (!padded || Predicates.isNullWhen(value, own));
    }

    private static boolean countsDuplicates(AggregateCall call) {
        return call.function() == AggregateFunction.SUM || call.function() == AggregateFunction.COUNT;
    }

    private Scalar value(AggregateCall call) {
        Symbol argument = requireNonNull(call.argument());
        return definitions.getOrDefault(argument, argument);
    }

    private static Scalar coalesce(Symbol count, long otherwise) {
        return new Call(Operation.COALESCE, List.of(count, Literal.bigint(otherwise)), SqlType.BIGINT);
    }
}
