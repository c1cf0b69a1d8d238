package dev.millrace.tests.harness;

import dev.millrace.driver.policy.Call;
import dev.millrace.driver.policy.DeadlinePolicy;
import dev.millrace.driver.policy.Dispatcher;
import dev.millrace.driver.policy.Estimates;
import dev.millrace.driver.policy.H2Preview;
import dev.millrace.driver.policy.Policy;
import dev.millrace.driver.policy.ShapeProfile;
import dev.millrace.driver.policy.Step;

/** Ways to route in mode auto that do not depend on measured times, so that no busy machine can fail a test. */
public final class Policies {
    private static final Policy REAL = new DeadlinePolicy();

    /** Plans whatever H2's own plan does not settle, takes the optimizer's route, and gives nothing up. */
    public static final Dispatcher BY_ESTIMATES = of(Policies::byEstimates);

    /** The real policy on a machine so fast that no step takes any time, and so none is given up. */
    public static final Dispatcher INSTANT = of((shape, call) -> withoutDeadline(REAL.next(shape, call)));

    private Policies() {}

    /** Its clock stands still. A deadline that the policy gives still passes in real time. */
    public static Dispatcher of(Policy policy) {
        return new Dispatcher(policy, () -> 0);
    }

    /** The steps of a list, one after the other and again for each call; after a failure, H2 as ever. */
    public static Dispatcher scripted(Step... steps) {
        return of((shape, call) -> call.failure() == null && call.attempts().size() < steps.length
                ? steps[call.attempts().size()]
                : byEstimates(shape, call));
    }

    public static Step byEstimates(ShapeProfile shape, Call call) {
        Estimates plan = call.plan();
        Call simplified = new Call(
                call.mode(),
                call.h2().settlesRoute() ? call.h2() : H2Preview.of(H2Preview.Kind.UNSTOPPABLE),
                call.planning(),
                call.attempts().stream().filter(attempt -> !attempt.overran()).toList(),
                plan == null
                        ? null
                        : new Estimates(
                                plan.contender(), plan.route(), plan.h2Nanos(), plan.warmNanos(), 0, plan.openOrder()),
                call.pin());
        return withoutDeadline(REAL.next(ShapeProfile.UNKNOWN, simplified));
    }

    private static Step withoutDeadline(Step step) {
        return new Step(step.action(), step.contender(), Step.NO_DEADLINE, step.reason());
    }
}
