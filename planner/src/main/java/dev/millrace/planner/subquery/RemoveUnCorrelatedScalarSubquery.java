package dev.millrace.planner.subquery;

import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;

/** See {@link SubqueryResults#scalar}. The one row is computed once and joined to all. */
public final class RemoveUnCorrelatedScalarSubquery extends SubqueryRemover {
    public RemoveUnCorrelatedScalarSubquery() {
        super(ApplyNode.Kind.SCALAR, false);
    }

    @Override
    public String description() {
        return "Runs an independent scalar subquery once and joins its value to every row.";
    }

    @Override
    Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator) {
        return SubqueryResults.scalar(apply, decorrelator);
    }
}
