package dev.millrace.planner.subquery;

import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;
import java.util.List;

/** A mark join to the subquery's first row. An aggregate in it stays: {@code EXISTS (SELECT MAX(a) FROM empty)} is true. */
public final class RemoveUnCorrelatedExistsSubquery extends SubqueryRemover {
    public RemoveUnCorrelatedExistsSubquery() {
        super(ApplyNode.Kind.EXISTS, false);
    }

    @Override
    public String description() {
        return "Runs an independent EXISTS once, stopping at its first row.";
    }

    @Override
    Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator) {
        return decorrelator.mark(apply.input(), apply.subquery(), List.of(), apply.result());
    }
}
