package dev.millrace.driver.policy;

import java.util.List;
import java.util.Locale;

/** A step that has been performed, in so many nanoseconds. */
public record Attempt(Step step, long nanos, Outcome outcome) {
    /** For users: each step that was given up, and when. */
    public static List<String> describeOverruns(List<Attempt> attempts) {
        return attempts.stream()
                .filter(Attempt::overran)
                .map(Attempt::describeOverrun)
                .toList();
    }

    public boolean overran() {
        return outcome instanceof Outcome.Overran;
    }

    boolean wasH2() {
        return step.action() == Step.Action.RUN_IN_H2;
    }

    private String describeOverrun() {
        String what = switch (step.action()) {
            case RUN_IN_H2 -> step.isTrial() ? "a trial of H2" : "H2";
            case MAKE_PLAN -> "planning";
            case RUN_PLAN -> "the plan";
        };
        return String.format(Locale.ENGLISH, "%s was stopped after %.1f ms", what, nanos / 1e6);
    }
}
