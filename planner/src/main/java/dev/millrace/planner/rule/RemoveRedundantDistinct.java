package dev.millrace.planner.rule;

import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.property.Keys;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.Optional;

/** Drops a DISTINCT whose input is already distinct on its columns. A nullable unique column is not: NULLs repeat. */
public final class RemoveRedundantDistinct implements Rule<AggregateNode> {
    @Override
    public Class<AggregateNode> root() {
        return AggregateNode.class;
    }

    @Override
    public Optional<Plan> apply(AggregateNode aggregate, RewriteContext context) {
        boolean redundant = !aggregate.isGlobal()
                && aggregate.calls().isEmpty()
                && Keys.isDistinctOn(aggregate.input(), aggregate.keys());
        return redundant ? Optional.of(ProjectNode.selecting(aggregate.input(), aggregate.keys())) : Optional.empty();
    }
}
