package dev.millrace.tests.harness;

import dev.millrace.executor.task.RunSplitter;
import java.util.concurrent.atomic.AtomicLong;

/** Starts a run for each thread, however the threads are scheduled, and counts the merges. */
public final class EagerSplitter implements RunSplitter {
    private final AtomicLong merges = new AtomicLong();

    @Override
    public int initialRuns(int morsels, int threads) {
        return Math.min(morsels, threads);
    }

    @Override
    public void merged() {
        merges.incrementAndGet();
    }

    /** How many merges there were since the last call. */
    public long takeMerges() {
        return merges.getAndSet(0);
    }
}
