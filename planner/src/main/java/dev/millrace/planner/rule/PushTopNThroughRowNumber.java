package dev.millrace.planner.rule;

import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.property.RowBounds;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.Optional;

/** The first rows by a ROW_NUMBER without partitions, or by its order, need only those rows to be numbered. */
public final class PushTopNThroughRowNumber implements Rule<TopNNode> {
    @Override
    public Class<TopNNode> root() {
        return TopNNode.class;
    }

    @Override
    public Optional<Plan> apply(TopNNode top, RewriteContext context) {
        if (!(top.input() instanceof WindowNode window)
                || !window.onlyNumbersAllRows()
                || RowBounds.atMost(window) <= top.count()) {
            return Optional.empty();
        }
        SortKey first = top.keys().get(0);
        boolean byNumber = !first.descending()
                && window.calls().stream().anyMatch(call -> call.output().equals(first.symbol()));
        if (!byNumber && !top.keys().equals(window.order())) {
            return Optional.empty();
        }
        Plan few = window.order().isEmpty()
                ? new LimitNode(window.input(), 0, top.count())
                : new TopNNode(window.input(), window.order(), top.count());
        return Optional.of(window.withInput(few));
    }
}
