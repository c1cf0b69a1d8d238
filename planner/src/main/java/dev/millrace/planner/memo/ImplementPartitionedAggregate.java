package dev.millrace.planner.memo;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks for rows that are split between the threads by the grouping keys, so that nothing has to be merged. */
final class ImplementPartitionedAggregate extends ImplementationRule {
    /** With fewer groups, the threads' tables stay in the cache and merge in no time. */
    private static final double MANY_GROUPS = 50_000;

    ImplementPartitionedAggregate() {
        super(Pattern.of(AggregateNode.class), Promise.DIRECT, Location.ENGINE);
    }

    @Override
    boolean takesPart(SearchOptions options) {
        return options.explores();
    }

    @Override
    void apply(Binding binding, Memo memo) {
        AggregateNode aggregate = (AggregateNode) binding.operator();
        Group input = binding.expression().input(0);
        double groups = binding.group().rows();
        if (groups > MANY_GROUPS && ImplementAggregate.canRun(aggregate)) {
            double cost = EngineCosts.partitionedAggregate(aggregate, groups, input.rows(), memo.statistics());
            offer(binding, aggregate, List.of(input), cost, memo);
        }
    }

    @Override
    @Nullable
    List<Required> demandsHere(Implementation implementation, Required required, Memo memo) {
        List<Symbol> keys = ((AggregateNode) implementation.operator()).keys();
        return required.isPlain() ? List.of(Required.partitioned(keys)) : null;
    }
}
