package dev.millrace.planner.memo;

import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.Plan;
import java.util.List;
import java.util.Optional;

/**
 * The whole query in one normal form. Inlining a CTE or doing without a kept result gives the rewriters new work all
 * over the plan, so the rules that make these choices ask for another formulation rather than replace one node.
 */
public interface Formulation {
    /** What the search is given. */
    Plan plan();

    /** The CTEs with several readers that could be inlined, outermost first. */
    default List<Cte> sharedCtes() {
        return List.of();
    }

    /** With a copy of one of {@link #sharedCtes} in each of its readers. */
    default Formulation inlining(Cte cte) {
        throw new IllegalArgumentException(cte.name() + " is not shared");
    }

    /** Reading the tables in the place of all kept results; nothing if it reads none. */
    default Optional<Formulation> withoutKeptResults() {
        return Optional.empty();
    }
}
