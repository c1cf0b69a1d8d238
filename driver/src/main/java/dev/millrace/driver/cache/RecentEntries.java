package dev.millrace.driver.cache;

import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A map that keeps the entries last used, softly, so that any of them may be gone. */
public final class RecentEntries<K, V> {
    private final int capacity;
    private SoftReference<Map<K, V>> entries = new SoftReference<>(null);

    public RecentEntries(int capacity) {
        this.capacity = capacity;
    }

    public synchronized Optional<V> find(K key) {
        return Optional.ofNullable(entries().get(key));
    }

    public synchronized void put(K key, V value) {
        Map<K, V> map = entries();
        map.put(key, value);
        if (map.size() > capacity) {
            map.remove(map.keySet().iterator().next());
        }
    }

    public synchronized void remove(K key) {
        entries().remove(key);
    }

    public synchronized void clear() {
        entries.clear();
    }

    private Map<K, V> entries() {
        Map<K, V> map = entries.get();
        if (map == null) {
            map = new LinkedHashMap<>(16, 0.75f, true);
            entries = new SoftReference<>(map);
        }
        return map;
    }
}
