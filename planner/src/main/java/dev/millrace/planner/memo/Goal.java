package dev.millrace.planner.memo;

/** A group to optimize for a requirement, and the cost that a plan must stay within to be of use to whoever asked. */
final class Goal {
    private final Group group;
    private final Required required;
    private final double budget;
    private final boolean prunes;

    Goal(Group group, Required required, double budget, boolean prunes) {
        this.group = group;
        this.required = required;
        this.budget = budget;
        this.prunes = prunes;
    }

    Group group() {
        return group.current();
    }

    Required required() {
        return required;
    }

    /** Each complete plan lowers the bound for the alternatives that follow. */
    double bound() {
        Winner best = prunes ? group().winner(required) : null;
        return best == null ? budget : Math.min(budget, best.cost());
    }
}
