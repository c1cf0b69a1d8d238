package dev.millrace.driver.cache;

import dev.millrace.planner.expression.Lists;
import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** A map that keeps the entries last used, softly, so that any of them may be gone. */
public final class RecentEntries<K, V> {
    private final int capacity;
    private final ToLongFunction<V> weigher;
    private final LongUnaryOperator allowance;
    private volatile SoftReference<Map<K, V>> entries = new SoftReference<>(null);
    private volatile long bytes;
    private volatile long lastFilled;

    /** For entries too small to count. */
    public RecentEntries(int capacity) {
        this(capacity, value -> 0, added -> 0);
    }

    /** @param allowance given the bytes of a new entry, how many all may have together */
    RecentEntries(int capacity, ToLongFunction<V> weigher, LongUnaryOperator allowance) {
        this.capacity = capacity;
        this.weigher = weigher;
        this.allowance = allowance;
    }

    public synchronized Optional<V> find(K key) {
        Map<K, V> map = entries.get();
        return Optional.ofNullable(map == null ? null : map.get(key));
    }

    public synchronized void put(K key, V value) {
        remove(key);
        long added = weigher.applyAsLong(value);
        long allowed = allowance.applyAsLong(added);
        if (added > allowed) {
            return;
        }
        Map<K, V> map = entries.get();
        if (map == null) {
            map = new LinkedHashMap<>(16, 0.75f, true);
            bytes = 0;
            entries = new SoftReference<>(map);
        }
        map.put(key, value);
        long total = bytes + added;
        for (Iterator<V> oldest = map.values().iterator(); map.size() > capacity || total > allowed; oldest.remove()) {
            total -= weigher.applyAsLong(oldest.next());
        }
        bytes = total;
        lastFilled = System.nanoTime();
    }

    public synchronized void remove(K key) {
        Map<K, V> map = entries.get();
        V removed = map == null ? null : map.remove(key);
        if (removed != null) {
            bytes = bytes - weigher.applyAsLong(removed);
        }
    }

    public synchronized void removeIf(Predicate<K> test) {
        Map<K, V> map = entries.get();
        if (map != null) {
            Lists.filter(map.keySet(), test).forEach(this::remove);
        }
    }

    /** Takes no lock, since the budget calls it under its own. */
    public void clear() {
        entries.clear();
    }

    long bytes() {
        return entries.refersTo(null) ? 0 : bytes;
    }

    long lastFilled() {
        return lastFilled;
    }
}
