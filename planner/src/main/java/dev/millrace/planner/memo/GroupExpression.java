package dev.millrace.planner.memo;

import dev.millrace.planner.plan.GroupReference;
import dev.millrace.planner.plan.Plan;
import java.util.List;

/** A logical operator whose inputs are groups, and the mask of the rules that have been tried on it. */
final class GroupExpression {
    private final Group group;
    private final Plan operator;
    private final List<Group> inputs;
    private long appliedRules;

    /** @param operator one node, or a filter over a join, with a {@link GroupReference} for each input */
    GroupExpression(Group group, Plan operator, List<Group> inputs) {
        this.group = group;
        this.operator = operator;
        this.inputs = inputs;
    }

    Group group() {
        return group;
    }

    Plan operator() {
        return operator;
    }

    List<Group> inputs() {
        return inputs;
    }

    boolean hasApplied(MemoRule rule) {
        return (appliedRules & rule.bit()) != 0;
    }

    void markApplied(MemoRule rule) {
        appliedRules |= rule.bit();
    }
}
