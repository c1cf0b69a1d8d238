package dev.millrace.driver.policy;

import dev.millrace.planner.type.Reason;
import dev.millrace.planner.type.ReasonCode;

/**
 * The next thing to do for a call.
 *
 * @param deadline how long it may take
 * @param reason for the route, if this step answers the query
 */
public record Step(Action action, Contender contender, long deadline, Reason reason) {
    public static final long NO_DEADLINE = Long.MAX_VALUE;

    /** What a step does. */
    public enum Action {
        RUN_IN_H2,
        MAKE_PLAN,
        RUN_PLAN
    }

    public static Step inH2(double deadline, Reason reason) {
        return new Step(Action.RUN_IN_H2, Contender.H2, (long) deadline, reason);
    }

    public static Step makePlan(Contender plan, double deadline) {
        return new Step(Action.MAKE_PLAN, plan, (long) deadline, Reasons.ENGINE_ESTIMATED_FASTER);
    }

    public static Step runPlan(Estimates plan, double deadline, Reason reason) {
        return new Step(Action.RUN_PLAN, plan.contender(), (long) deadline, reason);
    }

    public boolean hasDeadline() {
        return deadline != NO_DEADLINE;
    }

    /** Whether H2 runs for want of the plan's columns, so that an idle core should load them meanwhile. */
    public boolean waitsForColumnsOf(Estimates plan) {
        ReasonCode code = reason.code();
        return plan.hasPlan()
                && plan.isCold()
                && (code == ReasonCode.LOADING_NOT_PAID || code == ReasonCode.H2_TOOK_OVER || isTrial());
    }

    /** Whether H2 is expected to overrun, and runs only to show that. */
    public boolean isTrial() {
        return reason.code() == ReasonCode.H2_TRIED;
    }
}
