package dev.millrace.executor.task;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Queries take turns on the cores, but none waits for long. */
class TurnsTest {
    private static final int CORES = 2;
    private static final long FOREVER = TimeUnit.HOURS.toNanos(1);

    @AutoClose("shutdownNow")
    private final ExecutorService callers = Executors.newCachedThreadPool();

    @AutoClose("complete")
    private final Gate gate = new Gate();

    private final CancelToken token = new CancelToken();

    /** Keeps queries running until the test ends. */
    private static final class Gate {
        final Semaphore reached = new Semaphore(0);
        private final CompletableFuture<Boolean> open = new CompletableFuture<>();

        boolean pass() {
            reached.release();
            return open.join();
        }

        void complete() {
            open.complete(true);
        }
    }

    @Test
    void thirtyTwoQueriesComputeOnePerCore() throws Exception {
        Turns turns = new Turns(CORES, FOREVER);
        AtomicInteger computing = new AtomicInteger();
        Callable<Integer> query = () -> turns.run(FOREVER, token, () -> {
            int atOnce = computing.incrementAndGet();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
            computing.decrementAndGet();
            return atOnce;
        });
        for (Future<Integer> atOnce : callers.invokeAll(Collections.nCopies(32, query))) {
            assertTrue(atOnce.get() <= CORES, atOnce.get() + " queries computed at once");
        }
    }

    @Test
    void queryGoesAheadWhenItsPatienceIsSpent() throws Exception {
        Turns turns = occupied(FOREVER);
        assertEquals("done", turns.run(TimeUnit.MILLISECONDS.toNanos(1), token, () -> "done"));
    }

    @Test
    void longQueriesDoNotKeepOthersWaiting() throws Exception {
        Turns turns = occupied(TimeUnit.MILLISECONDS.toNanos(10));
        assertEquals("done", turns.run(FOREVER, token, () -> "done"));
    }

    @Test
    void cancelledQueryStopsWaitingAndGivesUpItsPlace() throws Exception {
        Turns turns = occupied(FOREVER);
        Future<String> waiting = callers.submit(() -> turns.run(FOREVER, token, () -> "ran"));
        token.cancel();
        assertInstanceOf(
                QueryCancelledException.class,
                assertThrows(ExecutionException.class, waiting::get).getCause());
        gate.complete();
        assertEquals("done", turns.run(FOREVER, new CancelToken(), () -> "done"));
    }

    private Turns occupied(long turnNanos) throws InterruptedException {
        Turns turns = new Turns(CORES, turnNanos);
        for (int core = 0; core < CORES; core++) {
            callers.execute(() -> turns.run(FOREVER, new CancelToken(), gate::pass));
        }
        gate.reached.acquire(CORES);
        return turns;
    }
}
