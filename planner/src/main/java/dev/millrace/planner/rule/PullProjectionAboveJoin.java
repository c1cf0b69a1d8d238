package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.property.JoinGraph;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Join(Project(Join(a, b)), c) becomes Project(Join(Join(a, b), c)), so that all three inputs can be reordered. Wrong
 * on the padded side of an outer join, where a computed column must turn NULL.
 */
public final class PullProjectionAboveJoin implements Rule<JoinNode> {
    @Override
    public Class<JoinNode> root() {
        return JoinNode.class;
    }

    @Override
    public Optional<Plan> apply(JoinNode join, RewriteContext context) {
        for (int side = 0; side < (join.kind() == JoinKind.INNER ? 2 : 1); side++) {
            if (join.inputs().get(side) instanceof ProjectNode project && JoinGraph.isCluster(project.input())) {
                Map<Symbol, Scalar> definitions = project.assignments();
                Plan joined = join.with(
                        side == 0 ? project.input() : join.left(),
                        side == 0 ? join.right() : project.input(),
                        Scalars.substitute(join.condition(), definitions));
                List<Symbol> outputs = join.outputs();
                return Optional.of(new ProjectNode(
                        joined, outputs, Lists.map(outputs, output -> definitions.getOrDefault(output, output))));
            }
        }
        return Optional.empty();
    }
}
