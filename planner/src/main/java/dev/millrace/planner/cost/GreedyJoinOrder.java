package dev.millrace.planner.cost;

import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.ArrayList;
import java.util.List;

/** Orders the joins of a graph greedily and bushily: always the pair that shrinks its inputs most. */
public final class GreedyJoinOrder {
    /** Above this ratio of output to larger input, a join counts as not reducing, and size decides. */
    private static final double NO_REDUCTION = 0.98;

    private final JoinGraph graph;
    private final JoinCardinality cardinality;
    private final List<JoinTree> parts = new ArrayList<>();
    /** The joins of two parts that share a condition. */
    private final List<Candidate> linked = new ArrayList<>();

    private record Candidate(JoinTree.Pair pair, double ratio, double rows, double smallerInput) {
        boolean beats(Candidate other) {
            if (ratio != other.ratio) {
                return ratio < other.ratio;
            }
            return rows != other.rows ? rows < other.rows : smallerInput < other.smallerInput;
        }
    }

    private GreedyJoinOrder(JoinCardinality cardinality) {
        this.graph = cardinality.graph();
        this.cardinality = cardinality;
    }

    /** An order that has the given joins in it, or is free if that is a single vertex. */
    public static JoinTree around(JoinTree fixed, JoinCardinality cardinality) {
        GreedyJoinOrder order = new GreedyJoinOrder(cardinality);
        order.add(fixed);
        for (long rest = order.graph.all() & ~fixed.vertices(); rest != 0; rest &= rest - 1) {
            order.add(new JoinTree.Leaf(Long.numberOfTrailingZeros(rest)));
        }
        while (order.parts.size() > 1) {
            order.joinBest();
        }
        return order.parts.get(0);
    }

    private void add(JoinTree part) {
        long neighbours = graph.neighbours(part.vertices());
        for (JoinTree other : parts) {
            if ((neighbours & other.vertices()) != 0) {
                addCandidate(other, part, false, linked);
            }
        }
        parts.add(part);
    }

    private void joinBest() {
        List<Candidate> candidates = linked.isEmpty() ? products() : linked;
        Candidate best = candidates.get(0);
        for (Candidate candidate : candidates) {
            best = candidate.beats(best) ? candidate : best;
        }
        long joined = best.pair().vertices();
        parts.removeIf(part -> (part.vertices() & joined) != 0);
        linked.removeIf(candidate -> (candidate.pair().vertices() & joined) != 0);
        add(best.pair());
    }

    private List<Candidate> products() {
        List<Candidate> products = new ArrayList<>();
        for (int second = 1; second < parts.size(); second++) {
            for (JoinTree first : parts.subList(0, second)) {
                addCandidate(first, parts.get(second), true, products);
            }
        }
        return products;
    }

    private void addCandidate(JoinTree first, JoinTree second, boolean product, List<Candidate> candidates) {
        JoinTree.Pair pair = graph.pair(first, second);
        if (pair != null) {
            double firstRows = cardinality.rows(first.vertices());
            double secondRows = cardinality.rows(second.vertices());
            double rows = cardinality.rows(pair.vertices());
            double ratio = rows / Math.max(firstRows, secondRows);
            double score = product || (ratio > NO_REDUCTION && ratio < 1 / NO_REDUCTION) ? 1 : ratio;
            candidates.add(new Candidate(pair, score, rows, Math.min(firstRows, secondRows)));
        }
    }
}
