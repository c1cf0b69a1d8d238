package dev.millrace.planner.memo;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.GroupReference;
import dev.millrace.planner.plan.Plan;
import java.util.List;

/**
 * One match of a {@link Pattern}.
 *
 * @param inputs what the pattern's inputs have matched; empty if it has none
 */
record Binding(GroupExpression expression, List<Binding> inputs) {
    Group group() {
        return expression.group();
    }

    /** The matched operator, with a {@link GroupReference} for each input. */
    Plan operator() {
        return expression.operator();
    }

    /**
     * The match as an ordinary plan, of which keys, lineage and estimates can be asked. Where the pattern ends it goes
     * on with each group's {@link Group#plan}, which the memo knows again when a rule hands it back.
     */
    Plan plan() {
        return inputs.isEmpty() ? expression.plan() : expression.over(Lists.map(inputs, Binding::plan));
    }
}
