package dev.millrace.planner.memo;

import dev.millrace.planner.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One way to compute a group.
 *
 * @param cost without the inputs
 * @param demands given what is required of it, what it requires of each input; nothing if it cannot deliver that
 * @param assembly makes the plan from those of the inputs
 */
record Implementation(
        List<Group> inputs,
        double cost,
        Function<Required, Optional<List<Required>>> demands,
        Function<List<Plan>, Plan> assembly) {
    static Implementation inEngine(
            List<Group> inputs,
            double cost,
            Function<Required, Optional<List<Required>>> demands,
            Function<List<Plan>, Plan> assembly) {
        return new Implementation(
                inputs,
                cost,
                required -> required.location() == Location.ENGINE ? demands.apply(required) : Optional.empty(),
                assembly);
    }
}
