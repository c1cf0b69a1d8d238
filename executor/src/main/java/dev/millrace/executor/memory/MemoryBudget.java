package dev.millrace.executor.memory;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.type.Reason;
import dev.millrace.planner.type.ReasonCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much running queries may hold. H2 answers an OutOfMemoryError by closing the database, so they get at
 * most the configured limit and at most half of the free heap. Idle cached data is only softly reachable, so it
 * cannot cause that error; it counts towards the limit, and is evicted to make room.
 */
public final class MemoryBudget {
    static final Reason OVER_LIMIT =
            new Reason(ReasonCode.MEMORY_LIMIT, "the query needs more memory than the setting 'memory' allows");
    private static final Reason OVER_HEAP =
            new Reason(ReasonCode.HEAP_LIMIT, "the query needs more than half of the free heap");

    /** So much planning in all is beside the limit, so that a low one makes a query spill rather than go unplanned. */
    private static final long PLANNING_BESIDE_LIMIT = 4 << 20;

    /** Some small caches grow without asking first. */
    private static final long MOST_UNCHECKED = 64 << 20;

    private static final long PATIENCE_MILLIS = 250;
    private static final long MILLIS_BETWEEN_CHECKS = 10;

    private final LongSupplier freeHeap;
    private final List<Cache> caches = new ArrayList<>();
    private long limit;
    private long running;
    private long planning;
    private long unchecked;

    /** Data that is kept between queries. Its methods are called under the budget's lock, and must take no other. */
    public interface Cache {
        /** All that it holds, whether or not a query has it reserved. */
        long totalBytes();

        long idleBytes();

        /** Drops at least so many idle bytes if it can, least recently used first. */
        void evict(long bytes);
    }

    /** @param freeHeap such as {@link HeapGauge#freeAfterLastCollection} */
    public MemoryBudget(long limit, LongSupplier freeHeap) {
        this.limit = limit;
        this.freeHeap = freeHeap;
    }

    public synchronized void register(Cache cache) {
        caches.add(cache);
        unchecked = 0;
    }

    public synchronized long limit() {
        return limit;
    }

    public synchronized void setLimit(long bytes) {
        limit = bytes;
        evictToLimit();
    }

    /** What queries hold now, to be planned or to run. */
    public synchronized long reserved() {
        return running + planning;
    }

    /**
     * Takes bytes from the budget, evicting idle data if need be.
     *
     * @throws MemoryRefusedException if there is no room */
    public synchronized void reserve(long bytes) {
        requireRoom(running + bytes, planning);
        running += bytes;
        makeRoomFor(bytes);
    }

    public synchronized void release(long bytes) {
        running -= bytes;
        notifyAll();
    }

    /**
     * As {@link #reserve}, for planning.
     *
     * @param waiting present if it may wait a little for other queries to free the bytes, which only a caller that holds
     *     none should do
     */
    public synchronized void reserveForPlanning(long bytes, Optional<CancelToken> waiting) {
        if (waiting.isPresent() && refusal(0, bytes) == null) {
            await(() -> refusal(running, planning + bytes) == null, waiting.get());
        }
        requireRoom(running, planning + bytes);
        planning += bytes;
        makeRoomFor(bytes);
    }

    public synchronized void releaseFromPlanning(long bytes) {
        planning -= bytes;
        notifyAll();
    }

    /** Does a query's work with its plan reserved, as it was while it was made. A cache may not have it. */
    public <T> T holdingPlan(long bytes, CancelToken token, Supplier<T> work) {
        reserveForPlanning(bytes, Optional.of(token));
        try {
            return work.get();
        } finally {
            releaseFromPlanning(bytes);
        }
    }

    /** Waits a little for other queries to leave so many bytes, unless there would be too few even without them. */
    public synchronized void awaitRoom(long bytes, CancelToken token) {
        if (refusal(bytes, 0) == null) {
            await(() -> refusal(running + bytes, planning) == null, token);
        }
    }

    /** How much could be reserved now. */
    public synchronized long available() {
        long belowLimit = limit - withinLimit(running, planning);
        long wanted = Math.min(belowLimit, Runtime.getRuntime().maxMemory()) + reserved();
        return Math.max(0, halfOfFreeHeapUpTo(wanted) - reserved());
    }

    /** How much could be reserved now without evicting anything. */
    public synchronized long unused() {
        long idle = 0;
        for (Cache cache : caches) {
            idle += cache.idleBytes();
        }
        return Math.max(0, available() - idle);
    }

    private void await(BooleanSupplier hasRoom, CancelToken token) {
        long start = System.nanoTime();
        try {
            while (!hasRoom.getAsBoolean()
                    && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) < PATIENCE_MILLIS) {
                token.check();
                wait(MILLIS_BETWEEN_CHECKS);
            }
        } catch (InterruptedException e) {
            // An interrupt does not stop a query in H2 either.
            Thread.currentThread().interrupt();
        }
    }

    private void requireRoom(long forRunning, long forPlanning) {
        Reason refusal = refusal(forRunning, forPlanning);
        if (refusal != null) {
            throw new MemoryRefusedException(refusal);
        }
    }

    /** Why all queries together cannot hold so much; null if they can. */
    private @Nullable Reason refusal(long forRunning, long forPlanning) {
        if (withinLimit(forRunning, forPlanning) > limit) {
            return OVER_LIMIT;
        }
        long all = forRunning + forPlanning;
        return halfOfFreeHeapUpTo(all) < all ? OVER_HEAP : null;
    }

    private static long withinLimit(long forRunning, long forPlanning) {
        return forRunning + Math.max(0, forPlanning - PLANNING_BESIDE_LIMIT);
    }

    /** Cached data counts as free. Adding it up visits every stored column, so that is done only if it matters. */
    private long halfOfFreeHeapUpTo(long wanted) {
        long free = freeHeap.getAsLong();
        if (free / 2 < wanted) {
            free += caches.stream().mapToLong(Cache::totalBytes).sum();
        }
        return Math.min(wanted, Math.min(Runtime.getRuntime().maxMemory(), free) / 2);
    }

    /** Adding up the caches visits every stored column, so it waits until half of what was then free has been asked for. */
    private void makeRoomFor(long bytes) {
        unchecked -= bytes;
        if (unchecked <= 0) {
            evictToLimit();
        }
    }

    private void evictToLimit() {
        long excess = withinLimit(running, planning)
                + caches.stream().mapToLong(Cache::idleBytes).sum()
                - limit;
        unchecked = Math.min(MOST_UNCHECKED, -excess / 2);
        for (int index = 0; index < caches.size() && excess > 0; index++) {
            Cache cache = caches.get(index);
            long before = cache.idleBytes();
            cache.evict(excess);
            excess -= before - cache.idleBytes();
        }
    }
}
