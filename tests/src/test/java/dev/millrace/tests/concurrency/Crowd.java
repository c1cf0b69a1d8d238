package dev.millrace.tests.concurrency;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Threads that each repeat a step until all are told to stop, or one fails. */
final class Crowd {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final List<Thread> threads = new ArrayList<>();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private volatile boolean stopped;

    void add(String name, Maintenance.Work step) {
        Thread thread = new Thread(
                () -> {
                    try {
                        while (!stopped && failure.get() == null) {
                            step.run();
                        }
                    } catch (SQLException | RuntimeException | AssertionError e) {
                        failure.compareAndSet(null, e);
                    }
                },
                name);
        thread.setDaemon(true);
        threads.add(thread);
    }

    /** Throws the first failure of any thread. */
    void runUntil(BooleanSupplier done) throws Throwable {
        threads.forEach(Thread::start);
        try {
            while (failure.get() == null && !done.getAsBoolean()) {
                Thread.sleep(5);
            }
        } finally {
            stopped = true;
            for (Thread thread : threads) {
                thread.join(PATIENCE.toMillis());
                assertFalse(thread.isAlive(), () -> thread + " hangs in " + Arrays.toString(thread.getStackTrace()));
            }
        }
        if (failure.get() != null) {
            throw failure.get();
        }
    }
}
