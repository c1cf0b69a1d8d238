package dev.millrace.planner.cost;

import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Orders the joins of a graph greedily and bushily: always the pair that shrinks its inputs most. */
public final class GreedyJoinOrder {
    /** Above this ratio of output to larger input, a join counts as not reducing, and size decides. */
    private static final double NO_REDUCTION = 0.98;

    private GreedyJoinOrder() {}

    private record Candidate(JoinTree.Pair pair, boolean crossProduct, double ratio, double rows, double smallerInput) {
        static final Comparator<Candidate> BEST_FIRST = Comparator.comparing(Candidate::crossProduct)
                .thenComparingDouble(Candidate::ratio)
                .thenComparingDouble(Candidate::rows)
                .thenComparingDouble(Candidate::smallerInput);
    }

    public static JoinTree of(JoinGraph graph, JoinCardinality cardinality) {
        return around(new JoinTree.Leaf(0), graph, cardinality);
    }

    /** An order that has the given joins in it. */
    public static JoinTree around(JoinTree fixed, JoinGraph graph, JoinCardinality cardinality) {
        List<JoinTree> parts = new ArrayList<>(List.of(fixed));
        for (long rest = graph.all() & ~fixed.vertices(); rest != 0; rest &= rest - 1) {
            parts.add(new JoinTree.Leaf(Long.numberOfTrailingZeros(rest)));
        }
        while (parts.size() > 1) {
            JoinTree.Pair best = candidates(parts, graph, cardinality, false).stream()
                    .min(Candidate.BEST_FIRST)
                    .or(() ->
                            candidates(parts, graph, cardinality, true).stream().min(Candidate.BEST_FIRST))
                    .orElseThrow()
                    .pair();
            parts.removeIf(part -> (part.vertices() & best.vertices()) != 0);
            parts.add(best);
        }
        return parts.get(0);
    }

    private static List<Candidate> candidates(
            List<JoinTree> parts, JoinGraph graph, JoinCardinality cardinality, boolean crossProducts) {
        List<Candidate> candidates = new ArrayList<>();
        for (JoinTree left : parts) {
            long reachable = crossProducts ? ~left.vertices() : graph.neighbours(left.vertices());
            for (JoinTree right : parts) {
                if ((reachable & right.vertices()) != 0 && graph.canJoin(left.vertices(), right.vertices())) {
                    double leftRows = cardinality.rows(left.vertices());
                    double rightRows = cardinality.rows(right.vertices());
                    double rows = cardinality.rows(left.vertices() | right.vertices());
                    double ratio = rows / Math.max(leftRows, rightRows);
                    double score = crossProducts || (ratio > NO_REDUCTION && ratio < 1 / NO_REDUCTION) ? 1 : ratio;
                    candidates.add(new Candidate(
                            new JoinTree.Pair(left, right), crossProducts, score, rows, Math.min(leftRows, rightRows)));
                }
            }
        }
        return candidates;
    }
}
