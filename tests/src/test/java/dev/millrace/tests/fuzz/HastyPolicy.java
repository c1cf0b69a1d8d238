package dev.millrace.tests.fuzz;

import dev.millrace.driver.policy.Attempt;
import dev.millrace.driver.policy.Call;
import dev.millrace.driver.policy.DeadlinePolicy;
import dev.millrace.driver.policy.Policy;
import dev.millrace.driver.policy.ShapeProfile;
import dev.millrace.driver.policy.Step;
import dev.millrace.tests.harness.Policies;
import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Routes a quarter of the queries in mode auto by the real policy under random, tiny deadlines, so that attempts are given
 * up half-way even on small tables. The others go by their estimates.
 */
final class HastyPolicy implements Policy {
    /** Later attempts keep the policy's own deadlines, which end every call. */
    private static final int HASTY_ATTEMPTS = 6;

    private final Policy real = new DeadlinePolicy();
    private final Set<Step.Action> abandoned = EnumSet.noneOf(Step.Action.class);
    private long seed;

    /** @param seed decides whether and how the next query is hurried; 0 for not at all */
    void setSeed(long seed) {
        this.seed = seed;
        abandoned.clear();
    }

    /** What has been given up since the seed was set. */
    Set<Step.Action> abandoned() {
        return Set.copyOf(abandoned);
    }

    @Override
    public Step next(ShapeProfile shape, Call call) {
        SplittableRandom perQuery = new SplittableRandom(seed);
        if (seed == 0 || call.mode().ignoresCost() || perQuery.nextInt(4) > 0) {
            return Policies.byEstimates(shape, call);
        }
        call.attempts().stream()
                .filter(Attempt::overran)
                .forEach(attempt -> abandoned.add(attempt.step().action()));
        // Left to itself, the real policy would nearly always start in H2.
        boolean byEstimates =
                perQuery.nextInt(3) > 0 && call.attempts().stream().noneMatch(Attempt::overran);
        Step step = byEstimates ? Policies.byEstimates(shape, call) : real.next(shape, call);
        boolean stoppable = step.hasDeadline() || (step.action() != Step.Action.RUN_IN_H2 && call.pin() == null);
        SplittableRandom perStep =
                new SplittableRandom(seed + 1 + call.attempts().size());
        int percent = step.action() == Step.Action.MAKE_PLAN ? 20 : 75;
        if (!stoppable || call.attempts().size() >= HASTY_ATTEMPTS || perStep.nextInt(100) >= percent) {
            return step;
        }
        long nanos = (long) Math.pow(10, perStep.nextDouble(3, 6.3));
        return new Step(step.action(), step.contender(), nanos, step.reason());
    }
}
