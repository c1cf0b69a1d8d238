package dev.millrace.planner.subquery;

import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;

/** See {@link SubqueryResults#in}. The NULL rules apply to each outer row's own set of values. */
public final class RemoveCorrelatedInSubquery extends SubqueryRemover {
    public RemoveCorrelatedInSubquery() {
        super(ApplyNode.Kind.IN, true);
    }

    @Override
    public String description() {
        return "Turns IN and NOT IN over a correlated subquery into hash joins that respect NULLs.";
    }

    @Override
    Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator) {
        return SubqueryResults.in(apply, mustBeTrue, decorrelator);
    }
}
