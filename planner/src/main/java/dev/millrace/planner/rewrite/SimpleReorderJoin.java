package dev.millrace.planner.rewrite;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.GreedyJoinOrder;
import dev.millrace.planner.cost.JoinCardinality;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.Optional;

/**
 * Gives a greedy order to the clusters whose orders the search will not all try: large ones, those with a cross product
 * that no order avoids, and those with a LEADING hint, whose joins the others are placed around. The search starts
 * from this order, which bounds its costs from the outset and stands if nothing beats it.
 */
public final class SimpleReorderJoin extends JoinClusterRewriter {
    /** With up to this many inputs, all splits of a cluster fit into the budget of the search. */
    public static final int FEW_INPUTS = 6;

    private final int limit;

    /** @param limit connected clusters with at most this many inputs and no hint are left alone */
    public SimpleReorderJoin(int limit) {
        this.limit = limit;
    }

    @Override
    public String description() {
        return "Orders joins greedily, by estimated size and around a LEADING hint, where the search will not try every order.";
    }

    @Override
    Optional<JoinTree> order(JoinGraph graph, Estimator estimator) {
        Optional<JoinTree> leading = graph.leadingJoins();
        if (leading.isEmpty() && graph.size() <= limit && (graph.size() == 2 || graph.isConnected(graph.all()))) {
            return Optional.empty();
        }
        JoinTree fixed = leading.orElse(new JoinTree.Leaf(0));
        return Optional.of(GreedyJoinOrder.around(fixed, new JoinCardinality(graph, estimator)));
    }
}
