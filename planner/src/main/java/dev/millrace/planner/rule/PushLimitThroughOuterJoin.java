package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.List;
import java.util.Optional;

/**
 * Copies a limit, or a top-N on left columns, to the left input of a left or mark join, where each row yields at least
 * one. Wrong for the padded side, and for an inner join, which may drop the rows that the copy kept.
 */
public final class PushLimitThroughOuterJoin implements Rule<UnaryPlan> {
    @Override
    public Class<UnaryPlan> root() {
        return UnaryPlan.class;
    }

    @Override
    public Optional<Plan> apply(UnaryPlan node, RewriteContext context) {
        if (!(node.input() instanceof JoinNode join)
                || (join.kind() != JoinKind.LEFT && join.kind() != JoinKind.MARK)) {
            return Optional.empty();
        }
        List<Symbol> left = join.left().outputs();
        return LimitCopy.of(node)
                .flatMap(limit -> limit.onto(join.left(), Lists.zip(left, left)))
                .map(limited -> node.withInput(join.withInputs(List.of(limited, join.right()))));
    }
}
