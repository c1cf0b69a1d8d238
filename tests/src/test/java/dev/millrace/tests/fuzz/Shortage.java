package dev.millrace.tests.fuzz;

import java.util.List;

/**
 * Too little memory for one query, so that it spills or reads its tables in pieces.
 *
 * @param budget in bytes
 * @param fullHeapAt the heap seems full at the nth request of the operators, which makes even tiny tables spill; 0 for never
 */
record Shortage(long budget, int fullHeapAt) {
    static final Shortage NONE = new Shortage(Runtime.getRuntime().maxMemory() / 4, 0);

    /** Just above the 64 kB that the engine reserves at a time. */
    private static final int LEAST_BUDGET = 70_000;

    static Shortage random(Dice dice) {
        if (!dice.percent(18)) {
            return NONE;
        }
        return new Shortage(
                dice.percent(70) ? (long) LEAST_BUDGET << dice.below(4) : NONE.budget,
                dice.pick(List.of(0, 1, 1, 1, 1, 2)));
    }
}
