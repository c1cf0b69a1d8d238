package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Removes the work above an input without rows. A global aggregate stays: it makes a row out of nothing. */
public final class PropagateEmptyInput implements Rule<Plan> {
    @Override
    public Class<Plan> root() {
        return Plan.class;
    }

    @Override
    public Optional<Plan> apply(Plan node, RewriteContext context) {
        if (node instanceof JoinNode join) {
            return join(join);
        }
        boolean makesRow = node instanceof AggregateNode aggregate && aggregate.isGlobal();
        if (node instanceof UnaryPlan unary && ValuesNode.isEmpty(unary.input()) && !makesRow) {
            return Optional.of(ValuesNode.empty(node.outputs()));
        }
        return Optional.empty();
    }

    private static Optional<Plan> join(JoinNode join) {
        boolean noMatches = ValuesNode.isEmpty(join.right()) || join.condition().equals(Literal.FALSE);
        if (ValuesNode.isEmpty(join.left()) || (noMatches && join.kind().dropsUnmatchedLeft())) {
            return Optional.of(ValuesNode.empty(join.outputs()));
        }
        if (!noMatches) {
            return Optional.empty();
        }
        Map<Symbol, Scalar> constants = new LinkedHashMap<>();
        if (join.mark() != null) {
            constants.put(join.mark(), Literal.FALSE);
        } else if (join.kind() == JoinKind.LEFT) {
            join.right().outputs().forEach(output -> constants.put(output, Literal.nullOf(output.type())));
        }
        return Optional.of(ProjectNode.extending(join.left(), constants));
    }
}
