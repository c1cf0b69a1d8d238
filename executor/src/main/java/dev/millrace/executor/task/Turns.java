package dev.millrace.executor.task;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Lets as many queries compute at once as there are cores, and the others wait in order of arrival. More would finish no
 * sooner, hold more memory, and take the cores from the application's short statements. It only smooths the load: a
 * query goes ahead when its patience is spent, and one that has run for long no longer keeps others waiting.
 */
final class Turns {
    /** Waiting is in steps, so that it notices a cancellation and the end of a long query's turn. */
    private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final int cores;
    private final long turnNanos;
    private final Deque<Query> waiting = new ArrayDeque<>();
    private final List<Query> running = new ArrayList<>();

    private static final class Query {
        final Thread thread = Thread.currentThread();
        long start;
    }

    /** @param turnNanos the longest that a query waits, and keeps others waiting */
    Turns(int cores, long turnNanos) {
        this.cores = cores;
        this.turnNanos = turnNanos;
    }

    <T> T run(long patienceNanos, CancelToken token, Supplier<T> work) {
        Query query = new Query();
        long deadline = System.nanoTime() + Math.min(patienceNanos, turnNanos);
        try {
            arrive(query);
            while (!mayStart(query, deadline)) {
                token.check();
                LockSupport.parkNanos(Math.min(STEP_NANOS, deadline - System.nanoTime()));
            }
            return work.get();
        } finally {
            leave(query);
        }
    }

    synchronized boolean isAnyTaken() {
        return !running.isEmpty();
    }

    private synchronized void arrive(Query query) {
        waiting.add(query);
    }

    private synchronized boolean mayStart(Query query, long deadline) {
        long now = System.nanoTime();
        running.removeIf(other -> now - other.start > turnNanos);
        boolean isNext = waiting.peek() == query && running.size() < cores;
        // An interrupted thread cannot park, and an interrupt does not stop a query in H2 either.
        if (!isNext && now - deadline < 0 && !query.thread.isInterrupted()) {
            return false;
        }
        waiting.remove(query);
        query.start = now;
        running.add(query);
        wakeNext();
        return true;
    }

    private synchronized void leave(Query query) {
        waiting.remove(query);
        running.remove(query);
        wakeNext();
    }

    private void wakeNext() {
        if (!waiting.isEmpty() && running.size() < cores) {
            LockSupport.unpark(waiting.element().thread);
        }
    }
}
