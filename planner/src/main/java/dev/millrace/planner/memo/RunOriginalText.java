package dev.millrace.planner.memo;

import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.QueryPlan;
import java.util.List;
import java.util.Optional;

/**
 * Leaves the user's text to H2, with its subqueries nested as written. It comes last and so prunes nothing, because
 * the policy and EXPLAIN want to know the cost of the best other plan even when that loses.
 */
final class RunOriginalText extends ImplementationRule {
    RunOriginalText() {
        super(Pattern.of(ProjectNode.class), Promise.LAST, Location.CLIENT);
    }

    @Override
    boolean takesPart(SearchOptions options) {
        return options.weighsOriginal() && options.originalCost() < Double.MAX_VALUE;
    }

    @Override
    void apply(Binding binding, Memo memo) {
        if (binding.expression().isFirst()) {
            QueryPlan query = memo.context().query();
            Plan original = new H2QueryNode("", List.of(), query.columns(), query.root(), Optional.empty());
            offer(binding, original, List.of(), memo.options().originalCost(), memo);
        }
    }
}
