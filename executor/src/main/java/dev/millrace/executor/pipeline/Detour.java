package dev.millrace.executor.pipeline;

import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import java.util.List;

/** Takes over some nodes of a plan from an {@link Execution}. */
interface Detour {
    Detour NONE = (plan, wanted, output) -> false;

    /** As {@link Execution#produce}; false, and nothing is done, if the node is left to the execution. */
    boolean produce(Plan plan, List<Symbol> wanted, Pipeline output);
}
