package dev.millrace.planner.memo;

import dev.millrace.planner.cost.LinearizedJoinOrder;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.property.JoinTree;
import dev.millrace.planner.rewrite.SimpleReorderJoin;
import java.util.Optional;

/** Adds the {@link LinearizedJoinOrder} of a cluster whose splits are too many to be sure of trying all. */
final class LinearizeJoins extends TransformationRule {
    LinearizeJoins() {
        super(Pattern.of(JoinNode.class), Promise.LIKELY);
    }

    @Override
    boolean isOptional() {
        return true;
    }

    @Override
    void apply(Binding binding, Memo memo) {
        JoinCluster.Subset subset = binding.expression().subset();
        JoinCluster cluster = subset.cluster();
        if (subset.isWhole()
                && binding.expression().isFirst()
                && cluster.graph().size() > SimpleReorderJoin.FEW_INPUTS
                && !cluster.isHinted()) {
            Optional<JoinTree> order = LinearizedJoinOrder.of(cluster.cardinality());
            if (order.isPresent() && cluster.add(order.get(), this)) {
                memo.fired(this);
            }
        }
    }
}
