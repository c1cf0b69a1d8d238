package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Copies a limit or top-N into each branch of a UNION ALL. The original stays on top, and so does its offset. */
public final class PushLimitThroughUnion implements Rule<UnaryPlan> {
    @Override
    public Class<UnaryPlan> root() {
        return UnaryPlan.class;
    }

    @Override
    public Optional<Plan> apply(UnaryPlan node, RewriteContext context) {
        if (!(node.input() instanceof UnionNode union)) {
            return Optional.empty();
        }
        return LimitCopy.of(node).flatMap(limit -> {
            List<Plan> branches = new ArrayList<>();
            for (int input = 0; input < union.inputs().size(); input++) {
                branches.add(limit.onto(union.inputs().get(input), union.mapping(input))
                        .orElse(union.inputs().get(input)));
            }
            return Lists.sameElements(branches, union.inputs())
                    ? Optional.empty()
                    : Optional.of(node.withInput(union.withInputs(List.copyOf(branches))));
        });
    }
}
