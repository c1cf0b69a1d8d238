package dev.millrace.planner.subquery;

import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;
import java.util.List;

/** A mark join on the correlation. PredicatePushdown makes it a semi or anti join where a filter tests only the mark. */
public final class RemoveCorrelatedExistsSubquery extends SubqueryRemover {
    public RemoveCorrelatedExistsSubquery() {
        super(ApplyNode.Kind.EXISTS, true);
    }

    @Override
    public String description() {
        return "Turns a correlated EXISTS into a semi, anti or mark join.";
    }

    @Override
    Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator) {
        return decorrelator.mark(apply.input(), apply.subquery(), List.of(), apply.result());
    }
}
