package dev.millrace.planner.cost;

import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Linearized dynamic programming, after Neumann and Radke. It lines the vertices up in their best left-deep order, and
 * then finds the cheapest bushy tree in which every join is of two adjacent stretches of that line. That takes cubic
 * rather than exponential time.
 */
public final class LinearizedJoinOrder {
    private LinearizedJoinOrder() {}

    /** Nothing if the conflict rules and the graph's edges allow no such tree. */
    public static Optional<JoinTree> of(JoinCardinality cardinality) {
        JoinGraph graph = cardinality.graph();
        int[] line = LeftDeepJoinOrder.of(cardinality);
        boolean allowsProducts = !graph.isConnected(graph.all());
        Stretch[][] best = new Stretch[line.length][line.length];
        for (int last = 0; last < line.length; last++) {
            JoinTree leaf = new JoinTree.Leaf(line[last]);
            best[last][last] =
                    new Stretch(leaf, graph.neighbours(leaf.vertices()), cardinality.rows(leaf.vertices()), 0);
            for (int first = last - 1; first >= 0; first--) {
                for (int cut = first; cut < last; cut++) {
                    Stretch left = best[first][cut];
                    Stretch right = best[cut + 1][last];
                    if (left != null && right != null && (allowsProducts || left.touches(right))) {
                        best[first][last] = cheaper(best[first][last], left, right, cardinality);
                    }
                }
            }
        }
        return Optional.ofNullable(best[0][line.length - 1]).map(Stretch::tree);
    }

    /** The cheapest tree for some adjacent vertices. */
    private record Stretch(JoinTree tree, long neighbours, double rows, double cost) {
        boolean touches(Stretch other) {
            return (neighbours & other.tree.vertices()) != 0;
        }
    }

    private static @Nullable Stretch cheaper(
            @Nullable Stretch best, Stretch left, Stretch right, JoinCardinality cardinality) {
        double inputs = left.cost() + right.cost();
        JoinTree.Pair pair = best != null && inputs >= best.cost()
                ? null
                : cardinality.graph().pair(left.tree(), right.tree());
        if (pair == null) {
            return best;
        }
        double rows = best != null ? best.rows() : cardinality.rows(pair.vertices());
        double cost = inputs + EngineCosts.typicalJoin(rows, left.rows(), right.rows());
        return best != null && cost >= best.cost()
                ? best
                : new Stretch(pair, left.neighbours() | right.neighbours(), rows, cost);
    }
}
