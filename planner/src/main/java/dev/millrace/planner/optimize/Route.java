package dev.millrace.planner.optimize;

import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import java.util.Locale;

/** Where a query runs. */
public enum Route {
    /** The original text, in H2. */
    H2,
    /** Generated SQL, in H2. */
    REWRITTEN,
    ENGINE,
    /** The engine's operators over generated sub-queries in H2. */
    HYBRID;

    static Route of(Plan physical) {
        Plan node = physical;
        while (node instanceof ExchangeNode
                || (node instanceof ProjectNode project
                        && project.expressions().stream().allMatch(Symbol.class::isInstance))) {
            node = node.inputs().get(0);
        }
        if (node instanceof H2QueryNode) {
            return REWRITTEN;
        }
        return Plans.contains(physical, H2QueryNode.class::isInstance) ? HYBRID : ENGINE;
    }

    /** The name that users see. */
    public String label() {
        return name().toLowerCase(Locale.ENGLISH);
    }
}
