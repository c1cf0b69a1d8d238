package dev.millrace.planner.subquery;

import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;

/** See {@link SubqueryResults#scalar}. An outer row without partners gets the aggregate of no rows: COUNT gives 0. */
public final class RemoveCorrelatedScalarSubquery extends SubqueryRemover {
    public RemoveCorrelatedScalarSubquery() {
        super(ApplyNode.Kind.SCALAR, true);
    }

    @Override
    public String description() {
        return "Turns a correlated scalar subquery into one grouping and a left join.";
    }

    @Override
    Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator) {
        return SubqueryResults.scalar(apply, decorrelator);
    }
}
