package dev.millrace.driver.policy;

import dev.millrace.planner.type.Reason;
import org.jspecify.annotations.Nullable;

/** How a step has ended. */
public sealed interface Outcome {
    Outcome ANSWERED = new Answered(0, 0);
    Outcome OVERRAN = new Overran();

    /**
     * The call is over, with rows or with an error that is final.
     *
     * @param fetchingNanos the work that it has left until the application reads the rows, and that H2 would not have
     */
    record Answered(long loadingNanos, long fetchingNanos) implements Outcome {}

    /** A plan is ready. The pin is who has answered other pages of these rows, if anyone has. */
    record Planned(Estimates estimates, @Nullable Contender pin) implements Outcome {}

    /** Its rows were dropped, because another connection has meanwhile had other pages from this contender. */
    record Superseded(Contender pin) implements Outcome {}

    /** The step was given up at its deadline. */
    record Overran() implements Outcome {}

    /** Millrace cannot plan or run the query. */
    record Failed(Reason reason) implements Outcome {}
}
