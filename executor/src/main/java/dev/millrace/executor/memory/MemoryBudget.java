package dev.millrace.executor.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Decides how much running queries may hold. H2 answers an OutOfMemoryError by closing the database, so they get at
 * most the configured limit and at most half of the free heap. Idle cached data is only softly reachable, so it
 * cannot cause that error; it counts towards the limit, and is evicted to make room.
 */
public final class MemoryBudget {
    static final String OVER_LIMIT = "the query needs more memory than the setting 'memory' allows";

    private final LongSupplier freeHeap;
    private final List<Cache> caches = new ArrayList<>();
    private long limit;
    private long reserved;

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
    }

    public synchronized long limit() {
        return limit;
    }

    public synchronized void setLimit(long bytes) {
        limit = bytes;
        evictToLimit();
    }

    /** What running queries hold now. */
    public synchronized long reserved() {
        return reserved;
    }

    /**
     * Takes bytes from the budget, evicting idle data if need be.
     *
     * @throws MemoryRefusedException if there is no room */
    public synchronized void reserve(long bytes) {
        if (reserved + bytes > limit) {
            throw new MemoryRefusedException(OVER_LIMIT);
        }
        if (halfOfFreeHeapUpTo(reserved + bytes) < reserved + bytes) {
            throw new MemoryRefusedException("the query needs more than half of the free heap");
        }
        reserved += bytes;
        evictToLimit();
    }

    public synchronized void release(long bytes) {
        reserved -= bytes;
    }

    /** How much could be reserved now. */
    public synchronized long available() {
        return Math.max(0, halfOfFreeHeapUpTo(limit) - reserved);
    }

    /** Cached data counts as free. Adding it up visits every stored column, so that is done only if it matters. */
    private long halfOfFreeHeapUpTo(long wanted) {
        long free = freeHeap.getAsLong();
        if (free / 2 < wanted) {
            free += caches.stream().mapToLong(Cache::totalBytes).sum();
        }
        return Math.min(wanted, Math.min(Runtime.getRuntime().maxMemory(), free) / 2);
    }

    private void evictToLimit() {
        long excess = reserved + caches.stream().mapToLong(Cache::idleBytes).sum() - limit;
        for (int index = 0; index < caches.size() && excess > 0; index++) {
            Cache cache = caches.get(index);
            long before = cache.idleBytes();
            cache.evict(excess);
            excess -= before - cache.idleBytes();
        }
    }
}
