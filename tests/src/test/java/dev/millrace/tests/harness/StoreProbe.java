package dev.millrace.tests.harness;

import dev.millrace.driver.h2.H2Catalog;
import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.StatementScope;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.planner.catalog.Relation;
import dev.millrace.planner.type.SqlType;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Opens tables in a column store as a query does, and counts the rows that this reads from H2. */
public final class StoreProbe {
    private final H2Session session;
    private final ColumnStore store;
    private long rowsRead;

    /** @param h2 a plain connection, whose view of the tables is used */
    public StoreProbe(Connection h2, ColumnStore store) {
        this.session = new H2Session(h2);
        this.store = store;
    }

    /** Brings the columns at these positions up to date, and tells how many rows had to be read for it. */
    public long refresh(String table, int... columns) {
        rowsRead = 0;
        open(table, columns).close();
        return rowsRead;
    }

    /** By the last {@link #refresh}, even if it failed. */
    public long rowsRead() {
        return rowsRead;
    }

    /** The columns at these positions, which stay in use until the result is closed. */
    public TableData open(String table, int... columns) {
        CancelToken token = new CancelToken();
        session.lock();
        try {
            H2Catalog catalog = session.newCatalog();
            Relation relation = catalog.find(null, table).orElseThrow();
            Map<Integer, SqlType> types = new TreeMap<>();
            for (int column : columns) {
                types.put(column, relation.columns().get(column).type());
            }
            try (StatementScope scope =
                    session.openStatement("probe", catalog.tables().values(), token)) {
                TableSnapshot snapshot = scope.snapshot(catalog.tables().get(relation));
                return store.open(new CountingSnapshot(snapshot), types, new Workers(1, token));
            }
        } finally {
            session.unlock();
        }
    }

    private final class CountingSnapshot implements TableSnapshot {
        private final TableSnapshot snapshot;

        CountingSnapshot(TableSnapshot snapshot) {
            this.snapshot = snapshot;
        }

        @Override
        public void read(KeyRange range, RowCollector into) {
            int before = into.size();
            snapshot.read(range, into);
            rowsRead += into.size() - before;
        }

        @Override
        public Object identity() {
            return snapshot.identity();
        }

        @Override
        public boolean sharesValues() {
            return snapshot.sharesValues();
        }

        @Override
        public long size() {
            return snapshot.size();
        }

        @Override
        public long keyAt(long position) {
            return snapshot.keyAt(position);
        }

        @Override
        public List<KeyRange> differencesFrom(Fingerprint earlier) {
            return snapshot.differencesFrom(earlier);
        }

        @Override
        public Fingerprint fingerprint() {
            return snapshot.fingerprint();
        }
    }
}
