package dev.millrace.executor.store;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.WideVector;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.KeptResult;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The kept results of all databases in the JVM, softly held. Each remembers the fingerprints of its tables, and is
 * handed only to a statement whose snapshots do not differ from them.
 */
public final class ResultStore implements MemoryBudget.Cache {
    private final ColumnStore columns;
    private final Map<Key, Entry> entries = new ConcurrentHashMap<>();

    private record Key(String schema, String name, Object definition, List<TableIdentity> tables) {}

    /** One kept result, as SHOW MILLRACE CACHE lists it. The counts are as in {@link ColumnUsage}. */
    public record Usage(String schema, String name, long rows, long bytes, long hits, long refreshes) {}

    /** A result and what it was computed from. */
    private static final class Result {
        final RowSet rows;
        final List<?> conditions;
        volatile List<TableSnapshot.Fingerprint> fingerprints;

        Result(RowSet rows, List<?> conditions, List<TableSnapshot> tables) {
            this.rows = rows;
            this.conditions = conditions;
            this.fingerprints = Lists.map(tables, TableSnapshot::fingerprint);
        }
    }

    private static final class Entry {
        final SoftReference<Result> result;
        final long rows;
        final long bytes;
        final long refreshes;
        final AtomicLong hits;
        final AtomicInteger readers = new AtomicInteger();
        volatile long lastUsed = System.nanoTime();

        /** @param outdated the entry that this one replaces, whose counts it continues */
        Entry(Result result, @Nullable Entry outdated) {
            this.result = new SoftReference<>(result);
            this.rows = result.rows.size();
            this.bytes = bytes(result.rows);
            this.refreshes = outdated == null ? 0 : outdated.refreshes + 1;
            this.hits = outdated == null ? new AtomicLong() : outdated.hits;
        }

        /** Reading a soft reference would tell the collector that it is in use. */
        long heldBytes() {
            return result.refersTo(null) ? 0 : bytes;
        }
    }

    /** Stands for a table without keeping it alive. */
    private static final class TableIdentity extends WeakReference<Object> {
        private final int hash;

        TableIdentity(TableSnapshot table) {
            super(table.identity());
            hash = table.identity().hashCode();
        }

        @Override
        public boolean equals(Object other) {
            Object table = get();
            return this == other || (other instanceof TableIdentity that && table != null && table.equals(that.get()));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** The results that one statement reads. They count as its memory, and are not evicted, until it is closed. */
    public final class Reader implements AutoCloseable {
        private final Reservation memory;
        private final Workers workers;
        private final List<Entry> inUse = new ArrayList<>();

        private Reader(Reservation memory, Workers workers) {
            this.memory = memory;
            this.workers = workers;
        }

        /**
         * The kept result if it is current, else a new one, which replaces it.
         *
         * @param conditions whatever else than the rows of the tables it depends on
         * @param compute reads these snapshots, and reserves its result in the statement's memory
         */
        public RowSet read(
                KeptResult definition, List<?> conditions, List<TableSnapshot> tables, Supplier<RowSet> compute) {
            Key key = new Key(
                    definition.schema(), definition.name(), definition.key(), Lists.map(tables, TableIdentity::new));
            Optional<RowSet> current = current(key, conditions, tables);
            if (current.isPresent()) {
                return current.get();
            }
            Entry outdated = entries.remove(key);
            RowSet rows = compute.get();
            // A fingerprint is valid only once the store has caught up, and the plan need not have opened every table.
            tables.forEach(table -> columns.open(table, Map.of(), workers).close());
            entries.put(key, use(new Entry(new Result(rows, conditions, tables), outdated)));
            return rows;
        }

        @Override
        public void close() {
            inUse.forEach(entry -> entry.readers.decrementAndGet());
            inUse.clear();
        }

        private Optional<RowSet> current(Key key, List<?> conditions, List<TableSnapshot> tables) {
            Entry entry = entries.get(key);
            Result result = entry == null ? null : entry.result.get();
            if (entry == null || result == null || !result.conditions.equals(conditions)) {
                return Optional.empty();
            }
            List<TableSnapshot.Fingerprint> earlier = result.fingerprints;
            List<TableSnapshot.Fingerprint> now = new ArrayList<>();
            for (TableSnapshot table : tables) {
                if (!table.differencesFrom(earlier.get(now.size())).isEmpty()) {
                    return Optional.empty();
                }
                now.add(table.fingerprint());
            }
            // The newer fingerprints know where pages have been written to since.
            result.fingerprints = now;
            memory.reserve(use(entry).bytes);
            entry.hits.incrementAndGet();
            return Optional.of(result.rows);
        }

        private Entry use(Entry entry) {
            entry.lastUsed = System.nanoTime();
            entry.readers.incrementAndGet();
            inUse.add(entry);
            return entry;
        }
    }

    private ResultStore(ColumnStore columns) {
        this.columns = columns;
    }

    /** A store that the budget can evict from. */
    public static ResultStore create(MemoryBudget budget, ColumnStore columns) {
        ResultStore store = new ResultStore(columns);
        budget.register(store);
        return store;
    }

    public Reader reader(Reservation memory, Workers workers) {
        return new Reader(memory, workers);
    }

    /** The results that were computed from none but the tables with these identities, by schema and name. */
    public List<Usage> usage(Set<Object> identities) {
        List<Usage> found = new ArrayList<>();
        entries.forEach((key, entry) -> {
            if (!entry.result.refersTo(null)
                    && key.tables().stream()
                            .map(TableIdentity::get)
                            .allMatch(table -> table != null && identities.contains(table))) {
                found.add(new Usage(
                        key.schema(), key.name(), entry.rows, entry.bytes, entry.hits.get(), entry.refreshes));
            }
        });
        found.sort(Comparator.comparing(Usage::schema).thenComparing(Usage::name));
        return found;
    }

    /** Forgets the results over any table whose identity passes the test, and those that the collector took. */
    public void forget(Predicate<Object> identity) {
        entries.values().removeIf(entry -> entry.result.refersTo(null));
        entries.keySet()
                .removeIf(key -> key.tables().stream()
                        .map(TableIdentity::get)
                        .anyMatch(table -> table == null || identity.test(table)));
    }

    @Override
    public long totalBytes() {
        return entries.values().stream().mapToLong(Entry::heldBytes).sum();
    }

    @Override
    public long idleBytes() {
        return entries.values().stream()
                .filter(entry -> entry.readers.get() == 0)
                .mapToLong(Entry::heldBytes)
                .sum();
    }

    @Override
    public void evict(long bytes) {
        record Idle(Key key, Entry entry, long lastUsed) {}
        List<Idle> idle = new ArrayList<>();
        entries.forEach((key, entry) -> {
            if (entry.readers.get() == 0) {
                idle.add(new Idle(key, entry, entry.lastUsed));
            }
        });
        idle.sort(Comparator.comparingLong(Idle::lastUsed));
        long freed = 0;
        for (int index = 0; index < idle.size() && freed < bytes; index++) {
            Idle victim = idle.get(index);
            freed += victim.entry().heldBytes();
            entries.remove(victim.key(), victim.entry());
        }
    }

    /** What the rows keep on the heap. */
    public static long bytes(RowSet rows) {
        return IntStream.range(0, rows.width())
                .mapToLong(column -> bytes(rows.column(column)))
                .sum();
    }

    private static long bytes(Vector vector) {
        if (vector instanceof LongVector longs) {
            int flags = (longs.nulls() == null ? 0 : 1) + (longs.scales() == null ? 0 : 1);
            return (long) (Long.BYTES + flags) * longs.values().length;
        }
        if (vector instanceof WideVector wide) {
            return wide.bytes();
        }
        if (vector instanceof DictionaryVector coded) {
            // The result keeps the dictionary alive after its column is evicted.
            return (long) Integer.BYTES * coded.codes().length
                    + coded.dictionary().bytes();
        }
        return Arrays.stream(((ObjectVector) vector).values())
                .mapToLong(value -> Long.BYTES + ObjectVector.sizeOf(value))
                .sum();
    }
}
