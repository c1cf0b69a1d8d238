package dev.millrace.driver.policy;

import dev.millrace.driver.config.Mode;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a query, so far.
 *
 * @param plan the latest that was made for it
 * @param pin who has answered other pages of these rows, if anyone has
 */
public record Call(
        Mode mode,
        H2Preview h2,
        PlanningCost planning,
        List<Attempt> attempts,
        @Nullable Estimates plan,
        @Nullable Contender pin) {
    public static Call of(Mode mode, H2Preview h2, PlanningCost planning, @Nullable Contender pin) {
        return new Call(mode, h2, planning, List.of(), null, pin);
    }

    public Call after(Attempt attempt) {
        List<Attempt> all = attempts.isEmpty() ? List.of(attempt) : Lists.append(attempts, attempt);
        if (attempt.outcome() instanceof Outcome.Superseded superseded) {
            return new Call(mode, h2, planning, all, plan, superseded.pin());
        }
        return attempt.outcome() instanceof Outcome.Planned planned
                ? new Call(mode, h2, planning, all, planned.estimates(), planned.pin())
                : new Call(mode, h2, planning, all, plan, pin);
    }

    /** Whether a search for the cheapest plan has ended with the original text. */
    public boolean foundNoCheaperPlan() {
        return attempts.stream()
                .anyMatch(attempt -> attempt.outcome() instanceof Outcome.Planned planned
                        && !planned.estimates().hasPlan());
    }

    /** There must be one. */
    public Attempt last() {
        return attempts.get(attempts.size() - 1);
    }

    public boolean isAnswered() {
        return !attempts.isEmpty() && last().outcome() instanceof Outcome.Answered;
    }

    /** Why Millrace has given the query up; null if it has not. */
    public @Nullable Reason failure() {
        for (Attempt attempt : attempts) {
            if (attempt.outcome() instanceof Outcome.Failed failed) {
                return failed.reason();
            }
        }
        return null;
    }

    /** The longest deadline that a step of this kind has overrun; 0 if none has. */
    long overrun(Step.Action action) {
        long longest = 0;
        for (Attempt attempt : attempts) {
            if (attempt.overran() && attempt.step().action() == action) {
                longest = Math.max(longest, attempt.step().deadline());
            }
        }
        return longest;
    }

    /** Whether H2 has overrun an attempt that it was expected to finish. */
    boolean hasH2LostItsTurn() {
        return attempts.stream()
                .anyMatch(attempt ->
                        attempt.wasH2() && attempt.overran() && !attempt.step().isTrial());
    }

    public long nanosIn(Step.Action action) {
        long nanos = 0;
        for (Attempt attempt : attempts) {
            nanos += attempt.step().action() == action ? attempt.nanos() : 0;
        }
        return nanos;
    }

    long nanos() {
        long nanos = 0;
        for (Attempt attempt : attempts) {
            nanos += attempt.nanos();
        }
        return nanos;
    }

    /** All time before the last step. */
    long nanosBeforeLast() {
        return nanos() - last().nanos();
    }
}
