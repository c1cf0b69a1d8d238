package dev.millrace.planner.rule;

import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.Optional;

/** Moves a top-N below a projection that only passes its keys on, so that fewer rows are computed. */
public final class PushTopNThroughProjection implements Rule<TopNNode> {
    @Override
    public Class<TopNNode> root() {
        return TopNNode.class;
    }

    @Override
    public Optional<Plan> apply(TopNNode top, RewriteContext context) {
        if (!(top.input() instanceof ProjectNode project)) {
            return Optional.empty();
        }
        return LimitCopy.of(top)
                .flatMap(limit -> limit.onto(project.input(), project.assignments()))
                .map(project::withInput);
    }
}
