package dev.millrace.planner.rewrite;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.GreedyJoinOrder;
import dev.millrace.planner.cost.JoinCardinality;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.Optional;

/** Gives a greedy order to the clusters that are too large for Cascades to enumerate, unless a hint orders them. */
public final class SimpleReorderJoin extends JoinClusterRewriter {
    /** The most inputs whose join orders Cascades enumerates. */
    public static final int ENUMERATION_LIMIT = 10;

    private final int limit;

    /** @param limit clusters with at most this many inputs are left alone */
    public SimpleReorderJoin(int limit) {
        this.limit = limit;
    }

    @Override
    public String description() {
        return "Orders joins greedily, by estimated size, where there are too many to try every order.";
    }

    @Override
    Optional<JoinTree> order(JoinGraph graph, Estimator estimator) {
        return graph.size() <= limit || graph.leadingJoins().isPresent()
                ? Optional.empty()
                : Optional.of(GreedyJoinOrder.of(graph, new JoinCardinality(graph, estimator)));
    }
}
