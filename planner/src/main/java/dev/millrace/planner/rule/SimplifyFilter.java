package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.Optional;

/** Removes a filter that passes all rows or none, and merges two stacked ones. */
public final class SimplifyFilter implements Rule<FilterNode> {
    @Override
    public Class<FilterNode> root() {
        return FilterNode.class;
    }

    @Override
    public Optional<Plan> apply(FilterNode filter, RewriteContext context) {
        if (filter.predicate() instanceof Literal constant) {
            return Optional.of(constant.equals(Literal.TRUE) ? filter.input() : ValuesNode.empty(filter.outputs()));
        }
        if (filter.input() instanceof FilterNode inner) {
            return Optional.of(new FilterNode(inner.input(), Predicates.and(inner.predicate(), filter.predicate())));
        }
        return Optional.empty();
    }
}
