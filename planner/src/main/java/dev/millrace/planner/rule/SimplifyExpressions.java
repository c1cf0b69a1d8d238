package dev.millrace.planner.rule;

import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.rewrite.ExpressionSimplifier;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.Optional;

/** Runs {@link ExpressionSimplifier} over the expressions of filters, joins and projections. */
public final class SimplifyExpressions implements Rule<Plan> {
    @Override
    public Class<Plan> root() {
        return Plan.class;
    }

    @Override
    public Optional<Plan> apply(Plan node, RewriteContext context) {
        ExpressionSimplifier simplifier = new ExpressionSimplifier(context);
        Plan simplified = Plans.mapExpressions(node, simplifier::simplifyFilter, simplifier::simplify);
        return simplified == node ? Optional.empty() : Optional.of(simplified);
    }
}
