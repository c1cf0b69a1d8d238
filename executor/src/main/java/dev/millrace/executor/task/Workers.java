package dev.millrace.executor.task;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Runs work on the calling thread and on helpers that all queries share. The caller never waits for a helper to become
 * free, and a helper joins only while a core is, so many queries at once run on their own threads alone.
 */
public final class Workers {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int MAX_HELPERS = Math.max(8, CORES);
    private static final HelperPool POOL = new HelperPool(MAX_HELPERS);
    private static final Turns TURNS = new Turns(CORES, TimeUnit.MILLISECONDS.toNanos(250));

    private final int threads;
    private final CancelToken token;
    private final IntSupplier statements;
    private final RunSplitter splitter;

    /** @param threads the most that work at once, the caller included */
    public Workers(int threads, CancelToken token) {
        this(threads, token, () -> 1);
    }

    /**
     * Workers that also leave a core to each statement that H2 is running.
     *
     * @param statements how many are running now, this one included
     */
    public Workers(int threads, CancelToken token, IntSupplier statements) {
        this(threads, token, statements, RunSplitter.ON_DEMAND);
    }

    private Workers(int threads, CancelToken token, IntSupplier statements, RunSplitter splitter) {
        this.splitter = splitter;
        this.statements = statements;
        this.threads = Math.min(threads, MAX_HELPERS + 1);
        this.token = token;
    }

    /** Ends the helpers' threads without waiting for their idle time to pass. Later work starts new ones. */
    public static void endHelpers() {
        POOL.endThreads();
    }

    /** Whether some query is within {@link #inTurn}. */
    public static boolean isAnyQueryComputing() {
        return TURNS.isAnyTaken();
    }

    public Workers with(RunSplitter other) {
        return new Workers(threads, token, statements, other);
    }

    public RunSplitter splitter() {
        return splitter;
    }

    public int threads() {
        return threads;
    }

    public Workers atMost(int fewer) {
        return new Workers(Math.min(threads, fewer), token, statements, splitter);
    }

    public CancelToken token() {
        return token;
    }

    /**
     * Does a query's work once a core is free of other queries.
     *
     * @param patienceNanos how long it may wait for that
     */
    public <T> T inTurn(long patienceNanos, Supplier<T> work) {
        return TURNS.run(patienceNanos, token, work);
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
        // Whoever asks for more threads than there are cores gets them.
        int cores = Math.max(CORES, threads);
        POOL.run(workers <= 1 ? 0 : Math.min(workers - 1, cores - statements.getAsInt()), cores, body);
    }
}
