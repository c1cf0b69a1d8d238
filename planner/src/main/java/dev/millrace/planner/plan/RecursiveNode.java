package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * A recursive CTE: the anchor's rows, then the step's over those, and so on until the step has none. The step reads
 * the rows of the round before through a {@link CteScanNode} of {@code previous}, whose columns are the outputs.
 *
 * @param sources for the anchor and for the step, the symbol that feeds each output
 */
public record RecursiveNode(Cte previous, Plan anchor, Plan step, List<Symbol> outputs, List<List<Symbol>> sources)
        implements Plan {
    /** Whether the plan reads the rows of a previous round, and so has other rows in each. */
    public static boolean variesByRound(Plan plan) {
        return Plans.contains(
                plan, node -> node instanceof CteScanNode scan && scan.cte().kind() == Cte.Kind.PREVIOUS_ROUND);
    }

    @Override
    public List<Plan> inputs() {
        return List.of(anchor, step);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new RecursiveNode(previous, inputs.get(0), inputs.get(1), outputs, sources);
    }

    @Override
    public List<Scalar> expressions() {
        return Lists.concat(sources.get(0), sources.get(1));
    }

    @Override
    public Plan renamed(Renaming renaming) {
        throw new IllegalStateException("a recursive CTE is never copied");
    }
}
