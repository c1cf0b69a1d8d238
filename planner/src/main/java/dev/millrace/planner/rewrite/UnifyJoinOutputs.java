package dev.millrace.planner.rewrite;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.property.JoinTree;
import java.util.Optional;

/**
 * Gives inner joins one spelling: each tests a single equality per class of equal columns that spans it, between the
 * first member on either side. Equalities that others imply disappear. Classes never reach across an outer join.
 */
public final class UnifyJoinOutputs extends JoinClusterRewriter {
    @Override
    public String description() {
        return "Restates join conditions in one canonical form, without implied equalities.";
    }

    @Override
    Optional<JoinTree> order(JoinGraph graph, Estimator estimator) {
        return Optional.of(graph.written());
    }
}
