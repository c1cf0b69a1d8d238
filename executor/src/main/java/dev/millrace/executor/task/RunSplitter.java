package dev.millrace.executor.task;

/**
 * Cuts a parallel pipeline's source into runs before any helper has come. One thread finishes a small table sooner than
 * another wakes up, so tests use this to have runs merged on every execution.
 */
public interface RunSplitter {
    /** Runs arise only when a helper takes over part of the work. */
    RunSplitter ON_DEMAND = new RunSplitter() {};

    /** How many runs to start with, from 1 to the number of morsels. */
    default int initialRuns(int morsels, int threads) {
        return 1;
    }

    /** A sink has accepted a run of a pipeline after another. */
    default void merged() {}
}
