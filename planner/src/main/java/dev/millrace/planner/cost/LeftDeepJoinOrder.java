package dev.millrace.planner.cost;

import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The algorithm of Ibaraki, Kameda, Krishnamurthy, Boral and Zaniolo. For an acyclic graph it finds the left-deep order
 * with the fewest intermediate rows; any other graph is first cut down to a spanning tree of its most selective edges.
 */
final class LeftDeepJoinOrder {
    private final JoinGraph graph;
    private final JoinCardinality cardinality;
    /** For each vertex, itself and all that must be joined before it. */
    private final long[] closures;
    /** For each vertex, its neighbours in the spanning tree. */
    private final long[] tree;

    private final double[][] selectivities;

    /**
     * Vertices that are joined one right after the other.
     *
     * @param growth the factor by which they multiply the rows
     * @param cost the rows that they make on the way, for each row that comes in
     */
    private record Run(JoinTree vertices, double growth, double cost) implements Comparable<Run> {
        Run then(Run next) {
            return new Run(new JoinTree.Pair(vertices, next.vertices), growth * next.growth, cost + growth * next.cost);
        }

        /** By rank: of two runs that may come in either order, the one with the lower should be first. */
        @Override
        public int compareTo(Run other) {
            return Double.compare((growth - 1) / cost, (other.growth - 1) / other.cost);
        }
    }

    private LeftDeepJoinOrder(JoinCardinality cardinality) {
        this.graph = cardinality.graph();
        this.cardinality = cardinality;
        this.closures = new long[graph.size()];
        this.tree = new long[graph.size()];
        this.selectivities = new double[graph.size()][graph.size()];
        for (int vertex = 0; vertex < graph.size(); vertex++) {
            closures[vertex] = 1L << vertex;
            for (long rest = graph.vertex(vertex).required(); rest != 0; rest &= rest - 1) {
                closures[vertex] |= closures[Long.numberOfTrailingZeros(rest)];
            }
        }
    }

    /** All vertices, each after those that it requires. */
    static int[] of(JoinCardinality cardinality) {
        LeftDeepJoinOrder order = new LeftDeepJoinOrder(cardinality);
        JoinGraph graph = cardinality.graph();
        order.span();
        Run best = order.startingWith(0);
        for (int root = 1; root < graph.size(); root++) {
            Run run = graph.isDependent(1L << root) ? best : order.startingWith(root);
            best = run.cost() < best.cost() ? run : best;
        }
        return order.legalized(best.vertices());
    }

    /** Prim's algorithm. A vertex that no edge leads to hangs on the first, by a product. */
    private void span() {
        int[] nearest = new int[graph.size()];
        double[] least = new double[graph.size()];
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        int latest = 0;
        for (long outside = graph.all() & ~1L; outside != 0; outside &= ~(1L << latest)) {
            for (long rest = graph.neighbours(1L << latest) & outside; rest != 0; rest &= rest - 1) {
                int vertex = Long.numberOfTrailingZeros(rest);
                double selectivity = selectivity(latest, vertex);
                if (selectivity < least[vertex]) {
                    least[vertex] = selectivity;
                    nearest[vertex] = latest;
                }
            }
            latest = Long.numberOfTrailingZeros(outside);
            for (long rest = outside; rest != 0; rest &= rest - 1) {
                int vertex = Long.numberOfTrailingZeros(rest);
                latest = least[vertex] < least[latest] ? vertex : latest;
            }
            link(latest, nearest[latest]);
        }
    }

    private void link(int first, int second) {
        tree[first] |= 1L << second;
        tree[second] |= 1L << first;
        selectivities[first][second] = selectivity(first, second);
        selectivities[second][first] = selectivities[first][second];
    }

    /** Nothing requires a later vertex than itself, so the later of the two can be the last to join. */
    private double selectivity(int first, int second) {
        long both = closures[first] | closures[second];
        long later = 1L << Math.max(first, second);
        return cardinality.rows(both) / cardinality.rows(both & ~later) / cardinality.rows(later);
    }

    private Run startingWith(int root) {
        double rows = cardinality.rows(1L << root);
        Run whole = new Run(new JoinTree.Leaf(root), rows, 0);
        for (Run run : below(root, 0)) {
            whole = whole.then(run);
        }
        return whole;
    }

    /** The descendants of a vertex as runs, by rank. A vertex that outranks its best descendant takes that along. */
    private List<Run> below(int vertex, long parent) {
        List<Run> runs = new ArrayList<>();
        for (long rest = tree[vertex] & ~parent; rest != 0; rest &= rest - 1) {
            int child = Long.numberOfTrailingZeros(rest);
            List<Run> descendants = below(child, 1L << vertex);
            double growth = selectivities[vertex][child] * cardinality.rows(1L << child);
            Run run = new Run(new JoinTree.Leaf(child), growth, growth);
            int taken = 0;
            while (taken < descendants.size() && run.compareTo(descendants.get(taken)) > 0) {
                run = run.then(descendants.get(taken++));
            }
            runs.add(run);
            runs.addAll(descendants.subList(taken, descendants.size()));
        }
        Collections.sort(runs);
        return runs;
    }

    /** The leaves from left to right, but each put off until it may be joined without an avoidable product. */
    private int[] legalized(JoinTree order) {
        List<Integer> waiting = new ArrayList<>();
        collect(order, waiting);
        int[] line = new int[waiting.size()];
        long placed = 0;
        for (int position = 0; position < line.length; position++) {
            int next = firstReady(waiting, placed, graph.neighbours(placed));
            line[position] = waiting.remove(next >= 0 ? next : firstReady(waiting, placed, graph.all()));
            placed |= 1L << line[position];
        }
        return line;
    }

    private int firstReady(List<Integer> waiting, long placed, long among) {
        for (int index = 0; index < waiting.size(); index++) {
            int vertex = waiting.get(index);
            if ((among & (1L << vertex)) != 0 && (graph.vertex(vertex).required() & ~placed) == 0) {
                return index;
            }
        }
        return -1;
    }

    private static void collect(JoinTree order, List<Integer> leaves) {
        if (order instanceof JoinTree.Pair pair) {
            collect(pair.left(), leaves);
            collect(pair.right(), leaves);
        } else {
            leaves.add(((JoinTree.Leaf) order).vertex());
        }
    }
}
