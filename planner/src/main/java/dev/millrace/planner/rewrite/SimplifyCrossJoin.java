package dev.millrace.planner.rewrite;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.Optional;

/**
 * Reorders a cluster that contains a cross product, without statistics: from the first input on, it always adds the
 * earliest one that a condition links to those already joined. A product that no order avoids remains.
 */
public final class SimplifyCrossJoin extends JoinClusterRewriter {
    @Override
    public String description() {
        return "Reorders joins to avoid the cross products that the written order would make.";
    }

    @Override
    Optional<JoinTree> order(JoinGraph graph, Estimator estimator) {
        if (graph.size() < 3 || !hasProduct(graph.written(), graph)) {
            return Optional.empty();
        }
        JoinTree tree = new JoinTree.Leaf(0);
        while (tree.vertices() != graph.all()) {
            long joined = tree.vertices();
            long linked = joinable(graph, joined, graph.neighbours(joined));
            long candidates = linked != 0 ? linked : joinable(graph, joined, graph.all() & ~joined);
            tree = new JoinTree.Pair(tree, new JoinTree.Leaf(Long.numberOfTrailingZeros(candidates)));
        }
        return Optional.of(tree);
    }

    private static long joinable(JoinGraph graph, long joined, long candidates) {
        long allowed = 0;
        for (long rest = candidates; rest != 0; rest &= rest - 1) {
            allowed |= graph.canJoin(joined, Long.lowestOneBit(rest)) ? Long.lowestOneBit(rest) : 0;
        }
        return allowed;
    }

    private static boolean hasProduct(JoinTree tree, JoinGraph graph) {
        return tree instanceof JoinTree.Pair pair
                && ((graph.neighbours(pair.left().vertices()) & pair.right().vertices()) == 0
                        || hasProduct(pair.left(), graph)
                        || hasProduct(pair.right(), graph));
    }
}
