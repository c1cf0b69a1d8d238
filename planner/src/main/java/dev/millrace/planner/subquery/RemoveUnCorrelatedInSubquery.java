package dev.millrace.planner.subquery;

import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;

/** See {@link SubqueryResults#in}. */
public final class RemoveUnCorrelatedInSubquery extends SubqueryRemover {
    public RemoveUnCorrelatedInSubquery() {
        super(ApplyNode.Kind.IN, false);
    }

    @Override
    public String description() {
        return "Turns IN and NOT IN over an independent subquery into hash joins that respect NULLs.";
    }

    @Override
    Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator) {
        return SubqueryResults.in(apply, mustBeTrue, decorrelator);
    }
}
