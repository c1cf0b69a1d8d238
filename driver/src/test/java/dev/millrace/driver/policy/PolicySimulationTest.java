package dev.millrace.driver.policy;

import static dev.millrace.driver.policy.SimulatedQuery.MILLI;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/** The bounds on lost time, for shapes whose estimates are each wrong by up to a factor of 1,000 either way. */
class PolicySimulationTest {
    private static final int SHAPES = 1_000;
    private static final int CALLS = 300;

    /** The fixed parts of a call's deadlines: the slack, and the patience for planning. */
    private static final double FIXED = 60 * MILLI;

    @Test
    void oneCallTakesABoundedMultipleOfH2sTime() {
        assertAtMost(13, query -> {
            double worst = 0;
            for (int call = 0; call < CALLS; call++) {
                // What earlier calls have saved up is theirs to answer for.
                double saved = query.shape.lead() == Contender.H2
                        ? Math.max(0, query.shape.savings().balance())
                        : 0;
                worst = Math.max(worst, (query.call() - FIXED - 2 * saved) / query.h2);
            }
            return worst;
        });
    }

    @Test
    void callsTogetherTakeLittleMoreThanInH2() {
        assertAtMost(1.5, query -> (query.calls(CALLS) - FIXED) / (CALLS * query.h2));
    }

    @Test
    void lossesFadeAsTheCallsGoOn() {
        assertAtMost(1.1, query -> {
            // Until it is paid for, loading goes on taking its share.
            query.loading = 0;
            query.firstPlanning = Math.min(query.firstPlanning, 10 * query.h2);
            query.calls(CALLS);
            return (query.calls(2 * CALLS) - FIXED) / (2 * CALLS * query.h2);
        });
    }

    /** Only an estimate that is far too high for the plan can keep it from ever being tried. */
    @Test
    void planThatIsFarFasterIsFoundWhateverIsThoughtOfH2() {
        assertAtMost(1, query -> {
            query.planError = Math.min(query.planError, 2);
            query.loadingError = Math.min(query.loadingError, 2);
            query.h2 = Math.max(
                    Math.max(query.h2, MILLI), Math.max(10 * query.plan, (query.loading + query.firstPlanning) / 10));
            query.calls(CALLS);
            return query.calls(CALLS) / CALLS / (1.2 * (query.plan + query.laterPlanning));
        });
    }

    private static void assertAtMost(double bound, ToDoubleFunction<SimulatedQuery> measure) {
        double worst = 0;
        String culprit = "";
        for (int seed = 0; seed < SHAPES; seed++) {
            SimulatedQuery query = random(seed);
            double figure = measure.applyAsDouble(query);
            if (figure > worst) {
                worst = figure;
                culprit = "seed " + seed + ": " + random(seed) + ", last " + query.last.attempts();
            }
        }
        System.out.printf("at worst %.2f, against a bound of %.2f%n", worst, bound);
        assertTrue(worst <= bound, worst + " for " + culprit);
    }

    private static SimulatedQuery random(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        SimulatedQuery query = new SimulatedQuery();
        query.h2 = MILLI * power(random, -2, 5);
        query.plan = MILLI * power(random, -1, 5);
        query.loading = random.nextInt(3) == 0 ? 0 : MILLI * power(random, 0, 4);
        query.firstPlanning *= power(random, -1, 2);
        query.h2Error = power(random, -3, 3);
        query.planError = power(random, -3, 3);
        query.loadingError = power(random, -3, 3);
        double scanning = random.nextBoolean() ? 0 : query.h2 * power(random, -3, 0);
        query.preview = new H2Preview(H2Preview.Kind.STOPPABLE, scanning, scanning, true);
        return query;
    }

    private static double power(SplittableRandom random, int least, int most) {
        return Math.pow(10, random.nextDouble(least, most));
    }
}
