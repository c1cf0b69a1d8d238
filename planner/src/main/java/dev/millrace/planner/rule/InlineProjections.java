package dev.millrace.planner.rule;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Merges two stacked projections, unless that would spell out a computed column more than twice. */
public final class InlineProjections implements Rule<ProjectNode> {
    /** The executor computes equal subexpressions once, so the limit only keeps the trees from growing. */
    private static final int MAX_COPIES = 2;

    private static final int MAX_COPIED_SIZE = 20;

    @Override
    public Class<ProjectNode> root() {
        return ProjectNode.class;
    }

    @Override
    public Optional<Plan> apply(ProjectNode outer, RewriteContext context) {
        if (!(outer.input() instanceof ProjectNode inner)) {
            return Optional.empty();
        }
        Map<Symbol, Scalar> definitions = inner.assignments();
        List<Symbol> uses = new ArrayList<>();
        outer.expressions().forEach(expression -> Scalars.collectSymbols(expression, uses));
        for (Map.Entry<Symbol, Scalar> definition : definitions.entrySet()) {
            int copies = definition.getValue() instanceof Call ? Collections.frequency(uses, definition.getKey()) : 0;
            if (copies > MAX_COPIES || (copies > 1 && Scalars.size(definition.getValue()) > MAX_COPIED_SIZE)) {
                return Optional.empty();
            }
        }
        return Optional.of(new ProjectNode(
                inner.input(),
                outer.outputs(),
                Lists.map(outer.expressions(), value -> Scalars.substitute(value, definitions))));
    }
}
