package dev.millrace.executor.pipeline;

import dev.millrace.planner.plan.ObservedRows;

/** A run was given up at a checkpoint, because a build side is so much larger than expected that the plan is in doubt. */
public final class MisestimateException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient ObservedRows observed;

    MisestimateException(ObservedRows observed) {
        super(null, null, false, false);
        this.observed = observed;
    }

    public ObservedRows observed() {
        return observed;
    }
}
