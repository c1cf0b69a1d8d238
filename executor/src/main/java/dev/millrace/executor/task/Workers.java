package dev.millrace.executor.task;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on the calling thread and on helpers from a shared pool. The caller never waits for a helper to become
 * free, so a busy pool makes a query slower but cannot block it. Idle helpers end by themselves.
 */
public final class Workers {
    private static final int IDLE_SECONDS = 2;
    private static final int MAX_HELPERS = Math.max(8, Runtime.getRuntime().availableProcessors());
    private static final AtomicInteger THREAD_NUMBERS = new AtomicInteger();
    private static final ThreadPoolExecutor POOL = newPool();

    private final int threads;
    private final CancelToken token;

    /** @param threads the most that work at once, the caller included */
    public Workers(int threads, CancelToken token) {
        this.threads = Math.min(threads, MAX_HELPERS + 1);
        this.token = token;
    }

    public int threads() {
        return threads;
    }

    public CancelToken token() {
        return token;
    }

    /** Runs the task for each index below the count, in no particular order. */
    public void forEach(int count, IntConsumer task) {
        AtomicInteger next = new AtomicInteger();
        run(Math.min(threads, count), worker -> {
            boolean finished = false;
            try {
                for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                    token.check();
                    task.accept(index);
                }
                finished = true;
            } finally {
                if (!finished) {
                    next.set(count);
                }
            }
        });
    }

    /**
     * Runs the body as worker 0 on this thread, and as workers 1 and up on the helpers that start before it ends. The
     * workers must therefore share their work so that worker 0 could do all of it.
     */
    public void run(int workers, IntConsumer body) {
        if (workers <= 1) {
            body.accept(0);
            return;
        }
        Team team = new Team(body);
        try {
            for (int worker = 1; worker < workers; worker++) {
                int number = worker;
                POOL.execute(() -> team.help(number));
            }
            body.accept(0);
        } finally {
            team.dismiss();
        }
        team.rethrow();
    }

    private static ThreadPoolExecutor newPool() {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                MAX_HELPERS, MAX_HELPERS, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    Thread thread =
                            new Thread(null, task, "millrace-worker-" + THREAD_NUMBERS.incrementAndGet(), 0, false);
                    thread.setDaemon(true);
                    thread.setContextClassLoader(null);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** The helpers of one call. */
    private static final class Team {
        private final ReentrantLock lock = new ReentrantLock();
        private final java.util.concurrent.locks.Condition idle = lock.newCondition();
        private @Nullable IntConsumer body;
        private @Nullable Throwable failure;
        private int active;

        Team(IntConsumer body) {
            this.body = body;
        }

        void help(int worker) {
            IntConsumer work = enter();
            if (work == null) {
                return;
            }
            Throwable thrown = null;
            try {
                work.accept(worker);
            } catch (RuntimeException | Error e) {
                thrown = e;
            } finally {
                leave(thrown);
            }
        }

        /** Waits even if interrupted: helpers may be reading a snapshot that the caller is about to release. */
        void dismiss() {
            lock.lock();
            try {
                body = null;
                while (active > 0) {
                    idle.awaitUninterruptibly();
                }
            } finally {
                lock.unlock();
            }
        }

        void rethrow() {
            if (failure instanceof Error error) {
                throw error;
            }
            if (failure != null) {
                throw (RuntimeException) failure;
            }
        }

        private @Nullable IntConsumer enter() {
            lock.lock();
            try {
                active += body == null ? 0 : 1;
                return body;
            } finally {
                lock.unlock();
            }
        }

        private void leave(@Nullable Throwable thrown) {
            lock.lock();
            try {
                failure = failure == null ? thrown : failure;
                active--;
                idle.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }
}
