package dev.millrace.tests.fuzz;

import dev.millrace.planner.cost.Distortion;
import java.util.SplittableRandom;

/** Wrong estimates, so that plans win which tiny tables would never get. The same seed gives the same errors. */
final class Noise implements Distortion {
    private long seed;

    void setSeed(long seed) {
        this.seed = seed;
    }

    @Override
    public Distortion frozen() {
        Noise copy = new Noise();
        copy.seed = seed;
        return copy;
    }

    @Override
    public boolean rulesOutOriginal() {
        return seed != 0;
    }

    @Override
    public double cost(double estimate) {
        // If all operators cost the same, the plan with the fewest wins, which leaves as much as it can to H2.
        return seed != 0 && seed % 3 == 0 ? 1 : estimate * factor(Double.doubleToLongBits(estimate), -3, 3);
    }

    @Override
    public double rowCount(double actual) {
        return seed % 2 == 0 ? actual : (actual + 1) * factor((long) actual, 0, 5);
    }

    private double factor(long key, int leastExponent, int greatestExponent) {
        return seed == 0
                ? 1
                : Math.pow(10, new SplittableRandom(seed ^ key).nextDouble(leastExponent, greatestExponent));
    }
}
