package dev.millrace.planner.subquery;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinCondition;
import dev.millrace.planner.plan.JoinKey;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.SortNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Pulls the conditions that read outer columns out of a subquery, where only conditions do and nothing blocks them. */
final class ConditionLifter {
    private final Set<Symbol> outer;
    private final SymbolAllocator symbols;

    ConditionLifter(Set<Symbol> outer, SymbolAllocator symbols) {
        this.outer = outer;
        this.symbols = symbols;
    }

    Optional<Joinable> lift(Plan plan) {
        if (!isCorrelated(plan)) {
            return Optional.of(new Joinable(plan, List.of()));
        }
        if (plan instanceof FilterNode filter) {
            return lift(filter.input())
                    .map(input -> new Joinable(
                            FilterNode.of(input.plan(), local(filter.conjuncts())),
                            Lists.concat(input.conditions(), correlated(filter.conjuncts()))));
        }
        if (plan instanceof JoinNode join && join.kind() == JoinKind.INNER) {
            return lift(join.left())
                    .flatMap(left -> lift(join.right())
                            .map(right -> new Joinable(
                                    join.with(left.plan(), right.plan(), Predicates.and(local(join.conjuncts()))),
                                    Lists.concat(
                                            Lists.concat(left.conditions(), right.conditions()),
                                            correlated(join.conjuncts())))));
        }
        if (!correlated(plan.expressions()).isEmpty()) {
            return Optional.empty();
        }
        if (plan instanceof ProjectNode project) {
            return lift(project.input()).map(input -> {
                Map<Symbol, Scalar> assignments = project.assignments();
                input.columns().forEach(column -> assignments.putIfAbsent(column, column));
                return new Joinable(ProjectNode.of(input.plan(), assignments), input.conditions());
            });
        }
        if (plan instanceof AggregateNode aggregate && !aggregate.isGlobal()) {
            return lift(aggregate.input())
                    .flatMap(this::asKeys)
                    .map(input -> new Joinable(
                            new AggregateNode(
                                    input.plan(), Lists.union(aggregate.keys(), input.columns()), aggregate.calls()),
                            input.conditions()));
        }
        if (plan instanceof LimitNode limit && limit.ties().isEmpty()) {
            return lift(limit.input())
                    .flatMap(this::asKeys)
                    .map(input -> new Joinable(
                            Joinable.limitPerKey(limit, input.plan(), input.columns(), symbols), input.conditions()));
        }
        boolean passesFirstInput = plan instanceof SortNode
                || ((plan instanceof JoinNode || plan instanceof ApplyNode)
                        && !isCorrelated(plan.inputs().get(1)));
        if (!passesFirstInput) {
            return Optional.empty();
        }
        return lift(plan.inputs().get(0))
                .map(first -> new Joinable(
                        plan.withInputs(Lists.concat(
                                List.of(first.plan()),
                                plan.inputs().subList(1, plan.inputs().size()))),
                        first.conditions()));
    }

    /**
     * The same, with each condition an equality on a column of its own or a test of the outer row alone. Only then
     * does an outer row's part become exactly one group when the rows are grouped by those columns.
     */
    Optional<Joinable> asKeys(Joinable joinable) {
        JoinCondition split = joinable.split();
        if (split.keys().isEmpty()
                || Scalars.readsAny(
                        Predicates.and(split.residual()), joinable.plan().outputs())) {
            return Optional.empty();
        }
        Map<Symbol, Scalar> computed = new LinkedHashMap<>();
        List<Scalar> conditions = new ArrayList<>(split.residual());
        for (JoinKey key : split.keys()) {
            Symbol column = key.right() instanceof Symbol symbol
                    ? symbol
                    : symbols.create("KEY", key.right().type());
            if (!column.equals(key.right())) {
                computed.put(column, key.right());
            }
            conditions.add(new JoinKey(key.left(), column, key.nullSafe()).toPredicate());
        }
        return Optional.of(new Joinable(ProjectNode.extending(joinable.plan(), computed), conditions));
    }

    private boolean isCorrelated(Plan plan) {
        return Plans.contains(plan, node -> !correlated(node.expressions()).isEmpty());
    }

    private List<Scalar> correlated(List<Scalar> scalars) {
        return Lists.filter(scalars, scalar -> Scalars.readsAny(scalar, outer));
    }

    private List<Scalar> local(List<Scalar> scalars) {
        return Lists.filter(scalars, scalar -> !Scalars.readsAny(scalar, outer));
    }
}
