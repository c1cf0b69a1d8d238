package dev.millrace.driver.h2.storage;

import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Internals;
import dev.millrace.driver.h2.value.H2Values;
import dev.millrace.driver.h2.value.LargeObject;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.planner.catalog.ColumnPart;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import org.h2.engine.Database;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.db.MVPrimaryIndex;
import org.h2.mvstore.db.MVTable;
import org.h2.result.SearchRow;
import org.h2.value.Value;
import org.h2.value.ValueLob;
import org.h2.value.VersionedValue;
import org.jspecify.annotations.Nullable;

/** A table's row storage in H2. Its methods see the latest state, uncommitted rows included, and serve estimates only. */
public final class StoredTable {
    private static final int MAX_SAMPLED_LENGTH = 256;

    private final MVTable table;
    private final MVMap<Long, VersionedValue<SearchRow>> rows;

    public StoredTable(MVTable table) {
        this.table = table;
        this.rows = ((MVPrimaryIndex) H2Internals.indexes(table).get(0)).getMVMap();
    }

    /** Whether an {@link #identity} belongs to a dropped table or a closed database. */
    public static boolean isGone(Object identity) {
        return ((MVMap<?, ?>) identity).isClosed();
    }

    /** As {@link TableSnapshot#identity}. */
    public Object identity() {
        return rows;
    }

    /** Whether it must not be read without a session now: it is gone, or its database is closing or reserved to one session. */
    public boolean isOutOfReach() {
        Database database = table.getDatabase();
        return rows.isClosed() || database.isClosing() || database.getExclusiveSession() != null;
    }

    public boolean isInMemory() {
        return !rows.getStore().isPersistent();
    }

    /** As {@link Statistics#rowsSortedInMemory}, for this table's database. */
    public double rowsSortedInMemory() {
        Database database = table.getDatabase();
        return database.isPersistent() && !database.isReadOnly()
                ? database.getMaxMemoryRows()
                : Double.POSITIVE_INFINITY;
    }

    public long rowCount() {
        return rows.sizeAsLong();
    }

    /** Moves when a change is committed. */
    public long modificationId() {
        return table.getMaxDataModificationId();
    }

    /** The keys of the rows at ascending positions; fewer if the table has shrunk. */
    public long[] keysAt(long[] positions) {
        return pinned(() -> Arrays.stream(positions)
                .mapToObj(rows::getKey)
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .toArray());
    }

    /** One column of the rows with these keys, with long strings cut; NULL where a row is gone or another value is huge. */
    public @Nullable Object[] values(long[] keys, int column, SqlType type) {
        return pinned(() -> {
            @Nullable Object[] values = new Object[keys.length];
            for (int index = 0; index < keys.length; index++) {
                VersionedValue<SearchRow> entry = rows.get(keys[index]);
                SearchRow row = entry == null ? null : entry.getCurrentValue();
                values[index] = row == null ? null : shortened(sampled(keys[index], row, column, type));
            }
            return values;
        });
    }

    public MVTable table() {
        return table;
    }

    MVMap<Long, VersionedValue<SearchRow>> rows() {
        return rows;
    }

    private static @Nullable Object sampled(long key, SearchRow row, int position, SqlType type) {
        if (position == ColumnPart.ROW_KEY) {
            return key;
        }
        Value value = row.getValue(ColumnPart.columnAt(position));
        if (!(value instanceof ValueLob large)) {
            return H2Values.fromH2(value, type);
        }
        return switch (ColumnPart.at(position)) {
            case VALUE -> H2Values.wrap(LargeObject.sampled(large, MAX_SAMPLED_LENGTH));
            case TEXT -> LargeObject.sampled(large, MAX_SAMPLED_LENGTH).getString();
            case LENGTH -> large.charLength();
        };
    }

    /** A sample is reserved before it is read, so its size must not depend on the data. */
    private static @Nullable Object shortened(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length() > MAX_SAMPLED_LENGTH ? text.substring(0, MAX_SAMPLED_LENGTH) : text;
        }
        return ObjectVector.sizeOf(value) > 2L * MAX_SAMPLED_LENGTH ? null : value;
    }

    /** Keeps H2 from overwriting the pages on file while they are read outside a statement. */
    private <T> T pinned(Supplier<T> read) {
        MVStore.TxCounter pin = rows.getStore().registerVersionUsage();
        try {
            return H2FailureException.guard(read);
        } finally {
            rows.getStore().deregisterVersionUsage(pin);
        }
    }
}
