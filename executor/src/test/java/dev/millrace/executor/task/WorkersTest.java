package dev.millrace.executor.task;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Sharing work between the calling thread and the pool. */
class WorkersTest {
    private final CancelToken token = new CancelToken();

    @Test
    void runsEachTaskOnceEvenWhenCallsNestDeeperThanThePool() {
        Workers workers = new Workers(64, token);
        AtomicIntegerArray runs = new AtomicIntegerArray(100 * 100);
        workers.forEach(100, outer -> workers.forEach(100, inner -> runs.incrementAndGet(outer * 100 + inner)));
        for (int task = 0; task < runs.length(); task++) {
            assertEquals(1, runs.get(task));
        }
    }

    @Test
    void errorOnAnotherThreadReachesTheCaller() {
        Semaphore started = new Semaphore(0);
        StackOverflowError error = new StackOverflowError();
        assertSame(
                error,
                assertThrows(
                        StackOverflowError.class,
                        () -> new Workers(2, token).run(2, worker -> {
                            if (worker == 0) {
                                started.acquireUninterruptibly();
                            } else {
                                started.release();
                                throw error;
                            }
                        })));
    }

    @Test
    void noTaskStartsAfterACancellation() {
        AtomicInteger started = new AtomicInteger();
        assertThrows(
                QueryCancelledException.class,
                () -> new Workers(1, token).forEach(10, task -> {
                    if (started.incrementAndGet() == 3) {
                        token.cancel();
                    }
                }));
        assertEquals(3, started.get());
    }

    @Test
    void statementsThatH2IsRunningKeepTheirCores() {
        int cores = Math.max(4, Runtime.getRuntime().availableProcessors());
        Set<Integer> workers = ConcurrentHashMap.newKeySet();
        Semaphore started = new Semaphore(0);
        new Workers(4, token, () -> cores - 1).run(4, worker -> {
            workers.add(worker);
            started.release();
            if (worker == 0) {
                started.acquireUninterruptibly(2);
                // Time for any further helper to show itself.
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
        });
        assertEquals(Set.of(0, 1), workers);
    }
}
