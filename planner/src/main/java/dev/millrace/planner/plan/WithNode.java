package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * Makes a definition available to the {@link CteScanNode}s in its body. H2 allows no outer references in a CTE or
 * view, so these nodes all stand at the root of the plan, each above those that may read it.
 */
public record WithNode(Cte cte, Plan definition, Plan body) implements Plan {
    @Override
    public List<Symbol> outputs() {
        return body.outputs();
    }

    @Override
    public List<Plan> inputs() {
        return List.of(definition, body);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new WithNode(cte, inputs.get(0), inputs.get(1));
    }

    @Override
    public List<Scalar> expressions() {
        return List.of();
    }

    @Override
    public Plan renamed(Renaming renaming) {
        throw new IllegalStateException("the root of a plan is never copied");
    }
}
