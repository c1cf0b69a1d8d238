package dev.millrace.planner.memo;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.cost.SpillCosts;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.cost.WireCosts;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.SortNode;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The operators that supply a required property on top of the same group without it. */
final class Enforcers {
    private Enforcers() {}

    static Optional<Implementation> of(Group group, Required required, Statistics statistics) {
        int width = group.reference().outputs().size();
        if (!required.order().isEmpty()) {
            return over(
                    group,
                    Required.IN_ENGINE,
                    EngineCosts.sort(group.rows(), width, required.order())
                            + SpillCosts.holding(group.rows(), group.reference().outputs(), statistics),
                    input -> new SortNode(input, required.order()));
        }
        if (!required.partitioning().isEmpty()) {
            return Optional.empty();
        }
        // An H2QueryNode is its own transfer; all that is left to add is the cost of copying its rows.
        double transfer = EngineCosts.transfer(group.rows(), width) + WireCosts.rows(group.rows(), width, statistics);
        return required.location() == Location.ENGINE
                ? over(group, Required.IN_H2, transfer, input -> input)
                : Optional.empty();
    }

    /** A repartition ends its pipeline in the operator that asked for it, so it is offered only directly below that. */
    static Implementation repartitioned(
            Group input, List<Symbol> keys, double operatorCost, UnaryOperator<Plan> operator) {
        double cost = operatorCost
                + EngineCosts.repartition(
                        input.rows(), input.reference().outputs().size());
        return new Implementation(
                List.of(input),
                cost,
                required -> required.equals(Required.IN_ENGINE) ? Optional.of(List.of(required)) : Optional.empty(),
                inputs -> operator.apply(new ExchangeNode(inputs.get(0), ExchangeNode.Kind.REPARTITION, keys)));
    }

    private static Optional<Implementation> over(
            Group group, Required weaker, double cost, UnaryOperator<Plan> operator) {
        return Optional.of(new Implementation(
                List.of(group),
                cost,
                required -> Optional.of(List.of(weaker)),
                inputs -> operator.apply(inputs.get(0))));
    }
}
