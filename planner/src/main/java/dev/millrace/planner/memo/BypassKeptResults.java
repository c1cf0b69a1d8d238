package dev.millrace.planner.memo;

import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.WithNode;

/** A kept result covers whole tables, so a query that needs little of them may do better to read the tables. */
final class BypassKeptResults extends TransformationRule {
    BypassKeptResults() {
        super(Pattern.of(ProjectNode.class, Pattern.of(WithNode.class).once()), Promise.LIKELY);
    }

    /** Where cost does not decide the route, it does not overrule the views that the user has named either. */
    @Override
    boolean takesPart(SearchOptions options) {
        return options.weighsOriginal();
    }

    @Override
    void apply(Binding binding, Memo memo) {
        Formulation given = memo.formulations().cheapest();
        if (given != null && binding.expression().isFirst()) {
            given.withoutKeptResults().ifPresent(other -> memo.formulations().add(other, this, memo));
        }
    }
}
