package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.WithNode;
import java.util.List;

/**
 * Sharing a CTE computes it once; inlining it lets each reader push its own filters, joins and limits into a copy.
 * Each application inlines one more CTE in the cheapest formulation so far, from the innermost outwards, and its result
 * is matched in turn. So n CTEs give n formulations rather than 2^n, and all readers of a CTE agree.
 */
final class InlineCTE extends TransformationRule {
    private static final int MAX_TRIED = 6;

    InlineCTE() {
        super(Pattern.of(ProjectNode.class, Pattern.of(WithNode.class).once()), Promise.POSSIBLE);
    }

    @Override
    boolean isOptional() {
        return true;
    }

    @Override
    void apply(Binding binding, Memo memo) {
        Formulations formulations = memo.formulations();
        Formulation cheapest = formulations.cheapest();
        List<Cte> shared = cheapest == null ? List.of() : cheapest.sharedCtes();
        for (int index = shared.size() - 1; index >= 0 && formulations.tried().size() < MAX_TRIED; index--) {
            if (formulations.tried().add(shared.get(index))) {
                formulations.add(requireNonNull(cheapest).inlining(shared.get(index)), this, memo);
                memo.fired(this);
                return;
            }
        }
    }
}
