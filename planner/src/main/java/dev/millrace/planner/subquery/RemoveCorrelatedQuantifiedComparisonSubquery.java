package dev.millrace.planner.subquery;

import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;

/** See {@link SubqueryResults#any}. */
public final class RemoveCorrelatedQuantifiedComparisonSubquery extends SubqueryRemover {
    public RemoveCorrelatedQuantifiedComparisonSubquery() {
        super(ApplyNode.Kind.ANY, true);
    }

    @Override
    public String description() {
        return "Reduces the correlated subquery of ANY or ALL to extremes and counts per outer value.";
    }

    @Override
    Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator) {
        return SubqueryResults.any(apply, decorrelator);
    }
}
