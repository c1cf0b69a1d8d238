package dev.millrace.planner.memo;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.Plan;
import java.util.List;
import java.util.Set;

/**
 * The cheapest plan that a group is known to have for one requirement.
 *
 * @param inputs the winners of the implementation's inputs, for what it demands of them
 * @param cost with those
 */
record Winner(Implementation implementation, List<Winner> inputs, double cost) {
    Plan plan() {
        return GroupExpression.fill(
                implementation.operator(), Lists.map(inputs, Winner::plan).iterator());
    }

    /** Adds the names of the optional rules that the plan is due to. */
    void collectRules(Set<String> names) {
        MemoRule transformation = implementation.madeBy();
        if (transformation != null && transformation.isOptional()) {
            names.add(transformation.name());
        }
        if (implementation.algorithm() instanceof MemoRule rule && rule.isOptional()) {
            names.add(rule.name());
        }
        for (Winner input : inputs) {
            input.collectRules(names);
        }
    }
}
