package dev.millrace.driver.policy;

import dev.millrace.driver.config.Mode;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.type.Reason;
import dev.millrace.planner.type.ReasonCode;
import java.util.List;

/** A shape with true times and estimates of the test's choosing, which the real policy routes on a simulated clock. */
final class SimulatedQuery {
    static final double MILLI = 1_000_000;
    static final PlanningCost PLANNING = new PlanningCost(3 * MILLI, 0);

    double h2 = MILLI;
    double plan = MILLI;
    double loading;
    double fetching;
    double firstPlanning = PLANNING.warmNanos();
    double laterPlanning = 0.1 * MILLI;

    /** Estimates are the true times multiplied by these. */
    double h2Error = 1;

    double planError = 1;
    double loadingError = 1;

    H2Preview preview = H2Preview.of(H2Preview.Kind.STOPPABLE);
    PlanningCost planningCost = PLANNING;
    boolean refused;
    Contender pin;

    ShapeProfile shape = ShapeProfile.UNKNOWN;
    Call last;

    private long now;
    private boolean planned;
    private final Dispatcher dispatcher = new Dispatcher(new DeadlinePolicy(), () -> now);

    /** Makes one call, and returns its time. */
    double call() {
        long start = now;
        dispatcher.run(shape, Call.of(Mode.AUTO, preview, planningCost, pin), start, this::perform, ended -> {
            last = ended;
            shape = shape.after(ended);
        });
        return now - start;
    }

    double calls(int count) {
        double total = 0;
        for (int call = 0; call < count; call++) {
            total += call();
        }
        return total;
    }

    List<Step.Action> actions() {
        return last.attempts().stream().map(attempt -> attempt.step().action()).toList();
    }

    ReasonCode reason() {
        return last.last().step().reason().code();
    }

    @Override
    public String toString() {
        return "H2 %.3g ms (estimate x%.3g), plan %.3g ms (x%.3g), loading %.3g ms (x%.3g), planning %.3g ms, %s"
                .formatted(
                        h2 / MILLI,
                        h2Error,
                        plan / MILLI,
                        planError,
                        loading / MILLI,
                        loadingError,
                        firstPlanning / MILLI,
                        preview);
    }

    private Outcome perform(Step step) {
        switch (step.action()) {
            case RUN_IN_H2:
                if (!preview.isStoppable() && step.hasDeadline()) {
                    throw new AssertionError("a deadline for a run that cannot be stopped");
                }
                return takes(h2, step) ? Outcome.ANSWERED : Outcome.OVERRAN;
            case MAKE_PLAN:
                return makePlan(step);
            default:
                // Loading that is given up is lost.
                if (!takes(loading + plan, step)) {
                    return Outcome.OVERRAN;
                }
                Outcome answered = new Outcome.Answered((long) loading, (long) fetching);
                loading = 0;
                return answered;
        }
    }

    private Outcome makePlan(Step step) {
        if (!takes(planned ? laterPlanning : firstPlanning, step)) {
            return Outcome.OVERRAN;
        }
        if (refused) {
            return new Outcome.Failed(new Reason(ReasonCode.UNSUPPORTED_SQL, "refused"));
        }
        planned = true;
        boolean losesToH2 = step.contender() == Contender.CHEAPEST_PLAN
                && h2 * h2Error < plan * planError + 0.1 * loading * loadingError;
        Estimates estimates = losesToH2
                ? new Estimates(step.contender(), Route.H2, h2 * h2Error, 0, 0, pin != null)
                : new Estimates(
                        step.contender(),
                        Route.ENGINE,
                        h2 * h2Error,
                        plan * planError,
                        loading * loadingError,
                        pin != null);
        return new Outcome.Planned(estimates, pin);
    }

    private boolean takes(double nanos, Step step) {
        now += (long) Math.min(nanos, step.deadline());
        return nanos <= step.deadline();
    }
}
