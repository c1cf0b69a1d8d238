package dev.millrace.executor.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.store.StoredColumn.Format;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.SqlType;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The latest version of one table that any statement asked for. One statement at a time brings it up to date. */
final class CachedTable {
    /** Waiting is by polling, so that it notices a cancellation. */
    private static final int LOCK_POLL_MICROS = 200;

    private final ReentrantLock lock = new ReentrantLock();
    private final MemoryBudget budget;
    private final int segmentRows;
    private volatile SoftReference<TableVersion> latest = new SoftReference<>(null);
    /** The same version, for accounting: reading a soft reference would tell the collector that it is in use. */
    private volatile WeakReference<TableVersion> observed = new WeakReference<>(null);

    CachedTable(MemoryBudget budget, int segmentRows) {
        this.budget = budget;
        this.segmentRows = segmentRows;
    }

    Optional<TableVersion> version() {
        return Optional.ofNullable(observed.get());
    }

    /** Drops an idle column. Without its row keys a version cannot be patched, so they take it with them. */
    void evict(TableVersion version, StoredColumn column) {
        if (column.format().position() != Format.ROW_KEY) {
            version.columns().remove(column.format().position(), column);
        } else if (observed.refersTo(version)) {
            latest.clear();
            observed.clear();
        }
    }

    TableData open(TableSnapshot snapshot, Map<Integer, SqlType> wanted, Workers workers) {
        acquire(workers.token());
        try {
            TableVersion version;
            Map<Integer, StoredColumn> columns;
            try (Reservation loaded = new Reservation(budget)) {
                TableLoader loader = new TableLoader(snapshot, segmentRows, budget, loaded, workers);
                TableVersion current = upToDate(snapshot, loader, wanted);
                // Eviction may take columns from a published version at any time, but not from this copy.
                version = new TableVersion(
                        current.fingerprint(), current.extents(), new ConcurrentHashMap<>(current.columns()));
                List<Format> missing = missing(version, wanted);
                if (!missing.isEmpty()) {
                    loader.addColumns(version, missing);
                }
                columns = Map.copyOf(version.columns());
            }
            latest = new SoftReference<>(version);
            observed = new WeakReference<>(version);
            return pin(version, columns, wanted.keySet());
        } finally {
            lock.unlock();
        }
    }

    private TableVersion upToDate(TableSnapshot snapshot, TableLoader loader, Map<Integer, SqlType> wanted) {
        TableVersion old = latest.get();
        if (old != null) {
            List<KeyRange> changes = snapshot.differencesFrom(old.fingerprint());
            if (changes.isEmpty()) {
                return new TableVersion(snapshot.fingerprint(), old.extents(), old.columns());
            }
            if (isWorthPatching(old, changes, snapshot)) {
                return loader.patch(old, changes);
            }
        }
        return loader.load(Lists.map(wanted.entrySet(), column -> new Format(column.getKey(), column.getValue())));
    }

    /** A full load drops the columns that are not needed now, runs on all cores, and evens out the segments. */
    private boolean isWorthPatching(TableVersion old, List<KeyRange> changes, TableSnapshot snapshot) {
        boolean grewMuch = snapshot.size() > 2 * old.rows() + segmentRows;
        boolean fragmented = old.extents().size() > 4 + 4 * snapshot.size() / segmentRows;
        return !changes.equals(List.of(KeyRange.ALL)) && !grewMuch && !fragmented;
    }

    private static List<Format> missing(TableVersion version, Map<Integer, SqlType> wanted) {
        List<Format> missing = new ArrayList<>();
        wanted.forEach((position, type) -> {
            StoredColumn column = version.columns().get(position);
            // H2 can widen a column's type without touching its rows.
            if (column == null || !column.format().type().equals(type)) {
                missing.add(new Format(position, type));
            }
        });
        return missing;
    }

    private TableData pin(TableVersion version, Map<Integer, StoredColumn> columns, Set<Integer> wanted) {
        TableData data = new TableData(version.extents(), budget);
        try {
            for (int position : Lists.append(wanted, Format.ROW_KEY)) {
                data.add(requireNonNull(columns.get(position)));
            }
        } catch (MemoryRefusedException e) {
            data.close();
            throw e;
        }
        return data;
    }

    private void acquire(CancelToken token) {
        while (!lock.tryLock()) {
            token.check();
            LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(LOCK_POLL_MICROS));
        }
    }
}
