package dev.millrace.driver.cache;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.MemoryRefusedException;
import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Makes the caches of all connections count against the memory budget, which empties the least recently used first. */
public final class CacheRegistry implements MemoryBudget.Cache {
    /** No one cache takes more of the budget than one part in so many. */
    private static final int SHARE = 16;

    private final MemoryBudget budget;
    private final Set<WeakReference<RecentEntries<?, ?>>> caches = ConcurrentHashMap.newKeySet();

    private CacheRegistry(MemoryBudget budget) {
        this.budget = budget;
    }

    public static CacheRegistry create(MemoryBudget budget) {
        CacheRegistry registry = new CacheRegistry(budget);
        budget.register(registry);
        return registry;
    }

    /** A cache that is registered for as long as its owner keeps it. */
    public <K, V> RecentEntries<K, V> newCache(int capacity, ToLongFunction<V> bytes) {
        RecentEntries<K, V> cache = new RecentEntries<>(capacity, bytes, this::allowance);
        caches.removeIf(reference -> reference.refersTo(null));
        caches.add(new WeakReference<>(cache));
        return cache;
    }

    @Override
    public long totalBytes() {
        return live().mapToLong(RecentEntries::bytes).sum();
    }

    @Override
    public long idleBytes() {
        return totalBytes();
    }

    @Override
    public void evict(long bytes) {
        record Idle(RecentEntries<?, ?> cache, long lastFilled) {}
        Iterator<Idle> oldest = live().map(cache -> new Idle(cache, cache.lastFilled()))
                .sorted(Comparator.comparingLong(Idle::lastFilled))
                .iterator();
        for (long freed = 0; freed < bytes && oldest.hasNext(); ) {
            RecentEntries<?, ?> cache = oldest.next().cache();
            freed += cache.bytes();
            cache.clear();
        }
    }

    /** How much a cache may hold once it has added so many bytes, for which other idle data is evicted. */
    private long allowance(long added) {
        long share = budget.limit() / SHARE;
        if (added > share) {
            return 0;
        }
        try {
            budget.reserve(added);
            budget.release(added);
            return share;
        } catch (MemoryRefusedException e) {
            return 0;
        }
    }

    private Stream<RecentEntries<?, ?>> live() {
        return caches.stream().<RecentEntries<?, ?>>map(WeakReference::get).filter(Objects::nonNull);
    }
}
