package dev.millrace.planner.subquery;

import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;

/** See {@link SubqueryResults#any}. */
public final class RemoveUnCorrelatedQuantifiedComparisonSubquery extends SubqueryRemover {
    public RemoveUnCorrelatedQuantifiedComparisonSubquery() {
        super(ApplyNode.Kind.ANY, false);
    }

    @Override
    public String description() {
        return "Reduces the independent subquery of ANY or ALL to its extremes and counts.";
    }

    @Override
    Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator) {
        return SubqueryResults.any(apply, decorrelator);
    }
}
