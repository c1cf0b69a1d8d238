package dev.millrace.executor.pipeline;

import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import java.util.List;
import java.util.Optional;

/** Supplies the rows of some nodes of a plan, in place of the operators that a {@link PipelineCompiler} has for them. */
interface Substitution {
    Substitution NONE = (plan, wanted) -> Optional.empty();

    /** As {@link PipelineCompiler#compile}; nothing if the node is left to the compiler. */
    Optional<Pipeline> compile(Plan plan, List<Symbol> wanted);
}
