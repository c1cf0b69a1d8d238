package dev.millrace.planner.memo;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.cost.SpillCosts;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.cost.WireCosts;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.GroupReference;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.SortNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Supplies one required property, on top of the same group's plan without it. */
enum Enforcer implements Algorithm {
    SORT,
    REPARTITION,
    /** Copies the rows of a query in H2. An {@link H2QueryNode} does that itself, so this adds only the cost. */
    TRANSFER;

    /** The enforcer for a goal; null if it has none. */
    static @Nullable Implementation of(Group group, Required required, Statistics statistics) {
        if (required.location() != Location.ENGINE || !required.enforceable()) {
            return null;
        }
        GroupReference input = group.reference();
        double rows = group.rows();
        int width = input.outputs().size();
        if (required.isPlain()) {
            double cost = EngineCosts.transfer(rows, width) + WireCosts.rows(rows, width, statistics);
            return TRANSFER.over(group, input, cost, statistics);
        }
        double holding = SpillCosts.holding(rows, input.outputs(), statistics);
        if (required.partitioning().isEmpty()) {
            Plan sort = new SortNode(input, required.order());
            return SORT.over(group, sort, EngineCosts.sort(rows, width, required.order()) + holding, statistics);
        }
        Plan exchange = new ExchangeNode(input, ExchangeNode.Kind.REPARTITION, required.partitioning());
        return REPARTITION.over(group, exchange, EngineCosts.repartition(rows, width) + holding, statistics);
    }

    @Override
    public List<Required> demands(Implementation implementation, Required required, Memo memo) {
        return List.of(this == TRANSFER ? Required.IN_H2 : Required.IN_ENGINE);
    }

    private Implementation over(Group group, Plan operator, double cost, Statistics statistics) {
        return new Implementation(
                this, null, operator, List.of(group), statistics.distortion().cost(cost));
    }
}
