package dev.millrace.planner.memo;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinMethod;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.property.JoinGraph;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The implementation rule for the engine: each way to run an operator there, and which orders it can deliver. */
final class EngineImplementations {
    private final GroupExpression expression;
    private final Memo memo;

    private EngineImplementations(GroupExpression expression, Memo memo) {
        this.expression = expression;
        this.memo = memo;
    }

    static void add(GroupExpression expression, Memo memo) {
        new EngineImplementations(expression, memo).add();
    }

    /** The enforcer of order: a sort over the same group without that requirement. */
    static Implementation sortEnforcer(Group group, List<SortKey> order) {
        double cost = EngineCosts.sort(group.rows(), group.reference().outputs().size());
        return new Implementation(
                List.of(group),
                cost,
                required -> Optional.of(List.of(Required.IN_ENGINE)),
                inputs -> new SortNode(inputs.get(0), order));
    }

    private void add() {
        Plan operator = expression.operator();
        if (JoinGraph.isCluster(operator)) {
            addJoins(operator);
        } else if (operator instanceof SortNode sort) {
            // The sort itself is the enforcer's business, and costs nothing if the input has the order anyway.
            offer(0, required -> requiring(required, sort.keys()), inputs -> inputs.get(0));
        } else if (operator instanceof TopNNode top) {
            offer(
                    cost(top),
                    required -> requiring(required, top.keys()).map(sorted -> List.of(Required.IN_ENGINE)),
                    top::withInputs);
            offer(0, required -> requiring(required, top.keys()), inputs -> limitOrTop(inputs.get(0), top));
        } else if (!(operator instanceof ApplyNode) && !hasDistinctAggregate(operator)) {
            offer(cost(operator), required -> demands(operator, required), operator::withInputs);
        }
    }

    private void addJoins(Plan operator) {
        JoinNode join = (JoinNode) (operator instanceof FilterNode filter ? filter.input() : operator);
        for (JoinMethod method : List.of(JoinMethod.BUILD_RIGHT, JoinMethod.BUILD_LEFT)) {
            // Building the left side of a left join puts its unmatched rows last. If a limit chose the left rows, each
            // page would then have the rows of the earlier pages in other places.
            if (method.buildsLeft()
                    && join.kind() == JoinKind.LEFT
                    && expression.inputs().get(0).isLimited()) {
                continue;
            }
            JoinNode physical = join.withMethod(method);
            Function<List<Plan>, Plan> assembly = operator instanceof FilterNode filter
                    ? inputs -> filter.withInput(physical.withInputs(inputs))
                    : physical::withInputs;
            offer(cost(physical), required -> joinDemands(physical, required), assembly);
        }
    }

    /** Matches come out in the order of the probe side; the left rows of a semi, anti or mark join keep theirs. */
    private static Optional<List<Required>> joinDemands(JoinNode join, Required required) {
        if (!required.isOrdered()) {
            return Optional.of(List.of(required, required));
        }
        boolean followsRight = join.method().buildsLeft() && join.kind().outputsRight();
        if ((followsRight && join.kind() == JoinKind.LEFT)
                || !hasKeys(followsRight ? join.right() : join.left(), required)) {
            return Optional.empty();
        }
        return Optional.of(
                followsRight ? List.of(Required.IN_ENGINE, required) : List.of(required, Required.IN_ENGINE));
    }

    private static Optional<List<Required>> demands(Plan operator, Required required) {
        if (!required.isOrdered()) {
            return Optional.of(Collections.nCopies(operator.inputs().size(), required));
        }
        if (operator instanceof ScanNode scan) {
            // The row key is unique and never NULL, so it decides any order that starts with it.
            SortKey first = required.order().get(0);
            boolean stored = !first.descending()
                    && scan.table().rowKeyColumn().flatMap(scan::outputFor).equals(Optional.of(first.symbol()));
            return stored ? Optional.of(List.of()) : Optional.empty();
        }
        boolean keepsOrder = (operator instanceof FilterNode || operator instanceof ProjectNode)
                && hasKeys(operator.inputs().get(0), required);
        return keepsOrder ? Optional.of(List.of(required)) : Optional.empty();
    }

    /** What an operator that delivers the keys' order needs of its input, if that order is the one required. */
    private static Optional<List<Required>> requiring(Required required, List<SortKey> keys) {
        boolean delivers = required.order().size() <= keys.size()
                && keys.subList(0, required.order().size()).equals(required.order());
        return delivers ? Optional.of(List.of(required.ordered(keys))) : Optional.empty();
    }

    /** If the order came from the enforcer after all, sorting only the first rows is better. */
    private static Plan limitOrTop(Plan sorted, TopNNode top) {
        return sorted instanceof SortNode sort ? top.withInput(sort.input()) : new LimitNode(sorted, 0, top.count());
    }

    private static boolean hasKeys(Plan input, Required required) {
        return input.outputs().containsAll(SortKey.symbols(required.order()));
    }

    private static boolean hasDistinctAggregate(Plan operator) {
        return operator instanceof AggregateNode aggregate
                && aggregate.calls().stream().anyMatch(AggregateCall::distinct);
    }

    private double cost(Plan operator) {
        double[] inputRows =
                expression.inputs().stream().mapToDouble(Group::rows).toArray();
        return EngineCosts.operator(
                operator, expression.group().rows(), inputRows, memo.estimator().statistics());
    }

    private void offer(
            double cost, Function<Required, Optional<List<Required>>> demands, Function<List<Plan>, Plan> assembly) {
        Function<Required, Optional<List<Required>>> inEngine =
                required -> required.location() == Location.ENGINE ? demands.apply(required) : Optional.empty();
        expression.group().physical().add(new Implementation(expression.inputs(), cost, inEngine, assembly));
    }
}
