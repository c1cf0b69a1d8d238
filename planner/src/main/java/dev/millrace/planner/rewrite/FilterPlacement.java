package dev.millrace.planner.rewrite;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.WindowNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Carries one dynamic filter down to the scans. It follows the key like a predicate, also to equal columns, and stops at
 * a limit.
 */
final class FilterPlacement extends SimplePlanRewriter<Set<Symbol>> {
    /** A filter that is expected to keep more of a scan's rows than this is not worth testing. */
    static final double WEAKEST_USEFUL_SHARE = 0.7;

    private final DynamicFilter filter;
    private final Estimator estimator;
    private final double values;

    /** The filters that the publishing build side waits for. Their own build sides cannot also wait for it. */
    private final Set<Integer> awaited = new HashSet<>();

    /** @param source the build side that has the filter's key */
    FilterPlacement(DynamicFilter filter, Plan source, Estimator estimator) {
        this.filter = filter;
        this.estimator = estimator;
        this.values = estimator.distinctValues(List.of(filter.key()), estimator.rows(source));
        for (ScanNode scan : Plans.find(source, ScanNode.class)) {
            awaited.addAll(Lists.map(scan.dynamicFilters(), DynamicFilter::id));
        }
    }

    /** The plan itself if no scan gains from the filter. */
    Plan into(Plan plan, Symbol key) {
        return rewrite(plan, Set.of(key));
    }

    /** The columns of a projection's input that the keys are copies of. */
    static Set<Symbol> sources(Set<Symbol> keys, Map<Symbol, ? extends Scalar> definitions) {
        Set<Symbol> sources = new HashSet<>();
        for (Symbol key : keys) {
            if (definitions.get(key) instanceof Symbol source) {
                sources.add(source);
            }
        }
        return sources;
    }

    /** The keys, and the columns that the join's condition equates with them. */
    static Set<Symbol> equalTo(Collection<Symbol> keys, JoinNode join) {
        Equivalences equalities = new Equivalences(join.conjuncts());
        Set<Symbol> equal = new HashSet<>();
        keys.forEach(key -> equal.addAll(equalities.classOf(key)));
        return equal;
    }

    @Override
    protected Plan visitPlan(Plan plan, Set<Symbol> keys) {
        return plan instanceof FilterNode || plan instanceof SortNode || plan instanceof ExchangeNode
                ? rewriteInputs(plan, keys)
                : plan;
    }

    @Override
    protected Plan visitScan(ScanNode scan, Set<Symbol> keys) {
        return scan.outputs().stream()
                .filter(output -> keys.contains(output) && isUseful(output))
                .findFirst()
                .map(key -> scan.withDynamicFilters(
                        Lists.append(scan.dynamicFilters(), new DynamicFilter(filter.id(), key))))
                .orElse(scan);
    }

    @Override
    protected Plan visitProject(ProjectNode project, Set<Symbol> keys) {
        return rewriteInputs(project, sources(keys, project.assignments()));
    }

    @Override
    protected Plan visitAggregation(AggregateNode aggregate, Set<Symbol> keys) {
        return rewriteInputs(aggregate, Set.copyOf(Lists.filter(aggregate.keys(), keys::contains)));
    }

    @Override
    protected Plan visitWindow(WindowNode window, Set<Symbol> keys) {
        return rewriteInputs(window, Set.copyOf(Lists.filter(window.partition(), keys::contains)));
    }

    @Override
    protected Plan visitUnion(UnionNode union, Set<Symbol> keys) {
        List<Plan> inputs = new ArrayList<>();
        for (int input = 0; input < union.inputs().size(); input++) {
            inputs.add(rewrite(union.inputs().get(input), sources(keys, union.mapping(input))));
        }
        return Plans.replaceInputs(union, List.copyOf(inputs));
    }

    /** A right row whose key is filtered could only match left rows that are dropped anyway. */
    @Override
    protected Plan visitJoin(JoinNode join, Set<Symbol> keys) {
        boolean inner = join.kind() == JoinKind.INNER;
        Set<Symbol> own =
                Set.copyOf(Lists.filter(inner ? join.outputs() : join.left().outputs(), keys::contains));
        if (own.isEmpty()) {
            return join;
        }
        Set<Symbol> equal = equalTo(own, join);
        boolean buildsFirst = join.method().dynamicFilters().stream().anyMatch(other -> awaited.contains(other.id()));
        return Plans.mapInputs(
                join,
                input -> buildsFirst && input == join.build()
                        ? input
                        : rewrite(input, inner || input == join.right() ? equal : own));
    }

    private boolean isUseful(Symbol column) {
        return column.type().comparesDirectlyWith(filter.key().type())
                && !column.type().isLargeObject()
                && values <= WEAKEST_USEFUL_SHARE * estimator.column(column).domain();
    }
}
