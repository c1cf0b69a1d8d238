package dev.millrace.driver.history;

import dev.millrace.planner.optimize.Route;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What measured times have taught about the estimates for one shape of query. It keeps a correction for each side
 * rather than a route, because one shape can be light with some values and heavy with others.
 */
public final class Lessons {
    /** No collection or busy processor explains such a run. */
    private static final long CERTAINLY_LONG_NANOS = 250_000_000;

    private static final long LONG_NANOS = 2_000_000;
    private static final int LONG_RUNS_TO_BELIEVE = 3;
    private static final int QUICK_RUNS_TO_TRUST = 1000;

    /** A run in H2 that takes this many times the estimate has disproved it. */
    private static final double FAR_SLOWER = 3;

    /** The engine's first runs load columns and wait for the JIT compiler, so they say little. */
    private static final int RUNS_BEFORE_JUDGING = 12;

    /** A trial of H2 costs at most one run of the engine, which so many runs make up for. */
    private static final int RUNS_PER_TRIAL = 64;

    /** After H2 has won, the engine gets another chance once H2 has run for so many of the engine's runs. */
    private static final int RUNS_BEFORE_REMATCH = 1000;

    private final AtomicInteger quickRuns = new AtomicInteger();
    private volatile boolean distrustsTriage;
    private volatile boolean makesH2PlanTwice;
    private volatile double h2Factor = 1;
    private volatile double engineFactor = 1;
    private volatile int longRuns;
    private volatile double nanosInH2;
    private int engineRuns;
    private int nextTrial = RUNS_PER_TRIAL;
    private boolean tried;
    private double meanEngineNanos;
    private double nanosBeforeRematch;

    /** Whether a query that H2's plan made look cheap has run long, so that the shape has to be planned. */
    public boolean distrustsTriage() {
        return distrustsTriage;
    }

    /** Whether H2 does not keep the plan that triage has it make, as for a UNION. */
    public boolean makesH2PlanTwice() {
        return makesH2PlanTwice;
    }

    public void h2PlannedTwice() {
        makesH2PlanTwice = true;
    }

    /** Whether H2 is known to be far slower than estimated, so that no part of a plan should be left to it. */
    public boolean distrustsH2() {
        return h2Factor >= FAR_SLOWER;
    }

    /** Compares two estimates, each corrected by what was measured. */
    public boolean favoursEngine(double engineEstimate, double h2Estimate) {
        return engineEstimate * engineFactor < h2Estimate * h2Factor;
    }

    /** H2 has run a query that was not planned. */
    public void ranUnplanned(long nanos) {
        if (isLongAgain(nanos > LONG_NANOS, nanos)) {
            distrustsTriage = true;
        }
    }

    /** A busy machine makes any query run long now and then. One that is quick in H2 ever after is trusted again. */
    void ran(QueryRecord run) {
        if (distrustsTriage) {
            if (run.route() != Route.H2) {
                quickRuns.set(0);
            } else if (run.executionNanos() < LONG_NANOS && quickRuns.incrementAndGet() == QUICK_RUNS_TO_TRUST) {
                quickRuns.set(0);
                distrustsTriage = false;
            }
        }
    }

    /** Whether the planned runs in H2 add up to so much time, not counting those for which H2 had won its trial. */
    public boolean hasSpentInH2(double nanos) {
        return nanosInH2 >= nanos;
    }

    public synchronized void ranInH2(long nanos, double estimate) {
        nanosInH2 += nanosBeforeRematch > 0 ? 0 : (double) nanos;
        if (isLongAgain(nanos > LONG_NANOS && nanos > FAR_SLOWER * estimate * h2Factor, nanos)) {
            h2Factor = nanos / estimate;
        }
        if (nanosBeforeRematch > 0) {
            nanosBeforeRematch -= nanos;
            if (nanosBeforeRematch <= 0) {
                engineFactor = 1;
                h2Factor = 1;
            }
        }
    }

    /** The time includes the planning, if the run needed any. */
    public synchronized void ranInEngine(long nanos) {
        engineRuns++;
        // The mean follows the latest runs, and moves up only slowly, so that one slow run does not set it.
        double latest = (double) nanos;
        meanEngineNanos = engineRuns == 1 ? latest : (meanEngineNanos + Math.min(latest, 1.5 * meanEngineNanos)) / 2;
    }

    /**
     * How long H2 may try to beat the engine now; 0 if it is not its turn. It gets one early if the engine is slower than
     * H2 is thought to be, and otherwise ever more rarely.
     */
    public synchronized long takeTrial(double h2Estimate) {
        boolean suspect = !tried && engineRuns >= RUNS_BEFORE_JUDGING && meanEngineNanos > h2Estimate * h2Factor;
        if (!suspect && engineRuns < nextTrial) {
            return 0;
        }
        tried = true;
        nextTrial = suspect ? nextTrial : (int) Math.min(Integer.MAX_VALUE, 4L * nextTrial);
        return (long) meanEngineNanos + 1;
    }

    /** H2 has finished its trial in time. */
    public synchronized void h2Won(long nanos, double h2Estimate, double engineEstimate) {
        h2Factor = nanos / h2Estimate;
        engineFactor = meanEngineNanos / engineEstimate;
        nanosBeforeRematch = RUNS_BEFORE_REMATCH * meanEngineNanos;
        nanosInH2 = 0;
        engineRuns = 0;
        nextTrial = RUNS_PER_TRIAL;
        tried = false;
    }

    /** Threads may race on the count, which at worst moves a lesson by one run. */
    private boolean isLongAgain(boolean isLong, long nanos) {
        int before = longRuns;
        int now = isLong ? before + 1 : 0;
        boolean believed = isLong && (now >= LONG_RUNS_TO_BELIEVE || nanos > CERTAINLY_LONG_NANOS);
        if (now != before) {
            longRuns = believed ? 0 : now;
        }
        return believed;
    }
}
