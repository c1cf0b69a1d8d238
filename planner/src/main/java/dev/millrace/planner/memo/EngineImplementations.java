package dev.millrace.planner.memo;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.cost.SpillCosts;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.cost.WireCosts;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.sqlgen.RemoteReads;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The implementation rule for the engine: each way to run an operator there, and which properties it can deliver. */
final class EngineImplementations {
    /** With fewer groups, the threads' tables stay in the cache and merge in no time. */
    private static final double MANY_GROUPS = 50_000;

    private final GroupExpression expression;
    private final Memo memo;

    private EngineImplementations(GroupExpression expression, Memo memo) {
        this.expression = expression;
        this.memo = memo;
    }

    static void add(GroupExpression expression, Memo memo) {
        if (JoinGraph.isCluster(expression.operator())) {
            new JoinImplementations(expression, memo).add();
        } else {
            new EngineImplementations(expression, memo).add();
        }
    }

    private void add() {
        Plan operator = expression.operator();
        Optional<RemoteReads.Division> remoteRead = remoteRead();
        if (remoteRead.isPresent()) {
            addRemoteRead(remoteRead.get());
        } else if (operator instanceof SortNode sort) {
            // The sort itself is the enforcer's business, and costs nothing if the input has the order anyway.
            offer(0, required -> requiring(required, sort.keys()), inputs -> inputs.get(0));
        } else if (operator instanceof TopNNode top) {
            offer(
                    cost(top),
                    required -> requiring(required, top.keys()).map(sorted -> List.of(Required.IN_ENGINE)),
                    top::withInputs);
            offer(0, required -> requiring(required, top.keys()), inputs -> limitOrTop(inputs.get(0), top));
        } else if (operator instanceof AggregateNode aggregate) {
            addAggregate(aggregate);
        } else if (!(operator instanceof ApplyNode)) {
            offer(cost(operator), required -> demands(operator, required), operator::withInputs);
        }
    }

    private Optional<RemoteReads.Division> remoteRead() {
        Plan operator = expression.operator();
        if (!memo.estimator().statistics().isRemote()) {
            return Optional.empty();
        }
        return operator instanceof FilterNode filter
                ? expression.inputs().get(0).original().map(filter::withInput).flatMap(RemoteReads.Division::of)
                : RemoteReads.Division.of(operator);
    }

    /** A scan with its filter, of which the server tests what it can before it sends the rows. */
    private void addRemoteRead(RemoteReads.Division read) {
        Plan whole = FilterNode.of(read.scan(), Lists.concat(read.onServer(), read.inEngine()));
        double rows = memo.estimator().rows(read.source());
        int width = read.scan().outputs().size();
        double cost = memo.h2().of(read.source())
                + EngineCosts.transfer(rows, width)
                + WireCosts.rows(rows, width, memo.estimator().statistics());
        expression
                .group()
                .physical()
                .add(Implementation.inEngine(
                        List.of(),
                        cost,
                        required -> required.isPlain() || delivers(read.scan(), required)
                                ? Optional.of(List.of())
                                : Optional.empty(),
                        inputs -> whole));
    }

    private void addAggregate(AggregateNode aggregate) {
        if (aggregate.calls().stream().anyMatch(AggregateCall::distinct)) {
            return;
        }
        offer(cost(aggregate), required -> demands(aggregate, required), aggregate::withInputs);
        Group input = expression.inputs().get(0);
        if (expression.group().rows() > MANY_GROUPS && memo.options().explores()) {
            Statistics statistics = memo.estimator().statistics();
            double cost = EngineCosts.partitionedAggregate(
                    aggregate, expression.group().rows(), input.rows(), statistics);
            offer(
                    cost,
                    required -> required.isPlain()
                            ? Optional.of(List.of(Required.partitioned(aggregate.keys())))
                            : Optional.empty(),
                    aggregate::withInputs);
            double held = SpillCosts.holding(input.rows(), input.reference().outputs(), statistics);
            expression
                    .group()
                    .physical()
                    .add(Enforcers.repartitioned(input, aggregate.keys(), cost + held, aggregate::withInput));
        }
    }

    private Optional<List<Required>> demands(Plan operator, Required required) {
        if (required.isPlain()) {
            return Optional.of(Collections.nCopies(operator.inputs().size(), required));
        }
        if (operator instanceof ScanNode scan) {
            return delivers(scan, required) ? Optional.of(List.of()) : Optional.empty();
        }
        boolean streams = operator instanceof FilterNode || operator instanceof ProjectNode;
        return streams ? required.passedTo(operator.inputs().get(0).outputs()).map(List::of) : Optional.empty();
    }

    private boolean delivers(ScanNode scan, Required required) {
        if (required.order().isEmpty()) {
            // Threads take ranges of rows, so a column that ascends splits with them. This only saves work: runs are
            // merged anyway.
            return required.partitioning().stream()
                    .anyMatch(key -> memo.estimator()
                            .statistics()
                            .column(scan.table(), scan.columnOf(key))
                            .ascending());
        }
        // The row key is unique and never NULL, so it decides any order that starts with it.
        SortKey first = required.order().get(0);
        return !first.descending()
                && scan.table().rowKeyColumn().flatMap(scan::outputFor).equals(Optional.of(first.symbol()));
    }

    /** What an operator that delivers the keys' order needs of its input, if no more than that is required. */
    private static Optional<List<Required>> requiring(Required required, List<SortKey> keys) {
        boolean delivers = required.partitioning().isEmpty()
                && required.order().size() <= keys.size()
                && keys.subList(0, required.order().size()).equals(required.order());
        return delivers ? Optional.of(List.of(Required.ordered(keys))) : Optional.empty();
    }

    /** If the order came from the enforcer after all, sorting only the first rows is better. */
    private static Plan limitOrTop(Plan sorted, TopNNode top) {
        return sorted instanceof SortNode sort ? top.withInput(sort.input()) : new LimitNode(sorted, 0, top.count());
    }

    private double cost(Plan operator) {
        double[] inputRows =
                expression.inputs().stream().mapToDouble(Group::rows).toArray();
        return EngineCosts.operator(
                operator, expression.group().rows(), inputRows, memo.estimator().statistics());
    }

    private void offer(
            double cost, Function<Required, Optional<List<Required>>> demands, Function<List<Plan>, Plan> assembly) {
        expression.group().physical().add(Implementation.inEngine(expression.inputs(), cost, demands, assembly));
    }
}
