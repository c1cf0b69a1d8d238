package dev.millrace.bench.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.db.MVPrimaryIndex;
import org.h2.mvstore.db.MVSecondaryIndex;
import org.h2.mvstore.tx.TransactionMap;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.table.Column;
import org.h2.table.Table;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.h2.value.ValueToObjectConverter;
import org.h2.value.VersionedValue;

/**
 * Fills a new table of an embedded database by writing committed entries straight into H2's trees. They are the entries
 * that INSERT would leave, without its undo log and its second write at commit, and each tree can have its own thread.
 * Constraints are not checked, and the table is only to be read afterwards: H2 does not learn its last row key.
 */
public final class BulkTable {
    private static final Comparator<SortKey> KEY_ORDER = (left, right) -> left.first() == right.first()
            ? Long.compare(left.second(), right.second())
            : Long.compare(left.first(), right.first());

    private final SessionLocal session;
    private final Table table;
    private final MVPrimaryIndex primary;
    private final TransactionMap<Long, SearchRow> rows;

    /** Sorting on copies of the values spares most cache misses. */
    private record SortKey(long first, long second, SearchRow entry) {}

    /** @param name of an empty table in the current schema that has its indexes already, each on integer columns */
    public BulkTable(Connection connection, String name) throws SQLException {
        session = (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
        table = session.getDatabase()
                .getSchema(session.getCurrentSchemaName())
                .getTableOrView(session, name.toUpperCase(Locale.ROOT));
        primary = (MVPrimaryIndex) table.getScanIndex(session);
        rows = session.getTransaction().openMapX(primary.getMVMap());
    }

    /** Takes values as {@link PreparedStatement#setObject} does. Returns the number of rows. */
    public long fill(Iterator<Object[]> source) {
        Column[] columns = table.getColumns();
        int keyColumn = primary.getMainIndexColumn();
        long count = 0;
        while (source.hasNext()) {
            Object[] objects = source.next();
            Value[] values = new Value[columns.length];
            for (int index = 0; index < columns.length; index++) {
                values[index] = ValueToObjectConverter.objectToValue(session, objects[index], Value.UNKNOWN)
                        .convertForAssignTo(columns[index].getType(), session, columns[index]);
            }
            Row row = table.createRow(values, SearchRow.MEMORY_CALCULATE);
            count++;
            row.setKey(keyColumn == SearchRow.ROWID_INDEX ? count : values[keyColumn].getLong());
            rows.putCommitted(row.getKey(), row);
        }
        return count;
    }

    /** What is left to do after {@link #fill}: a job for each index. They may run at the same time. */
    public List<Runnable> indexJobs() {
        List<Runnable> jobs = new ArrayList<>();
        table.getSchema().getAllIndexes().forEach(candidate -> {
            if (candidate instanceof MVSecondaryIndex index && table.equals(index.getTable())) {
                TransactionMap<SearchRow, Value> entries =
                        session.getTransaction().openMapX(index.getMVMap());
                jobs.add(() -> sortedKeys(index).forEach(key -> entries.putCommitted(key.entry(), ValueNull.INSTANCE)));
            }
        });
        return jobs;
    }

    /** The tree puts any entry in its place, but is far quicker if each belongs at its end. */
    private List<SortKey> sortedKeys(MVSecondaryIndex index) {
        Column[] columns = index.getColumns();
        int first = columns[0].getColumnId();
        int second = columns[Math.min(1, columns.length - 1)].getColumnId();
        MVMap<Long, VersionedValue<SearchRow>> tree = primary.getMVMap();
        List<SortKey> keys = new ArrayList<>(tree.size());
        tree.forEach((rowKey, stored) -> {
            SearchRow row = stored.getCurrentValue();
            // A row that is read from a file comes without its key.
            row.setKey(rowKey);
            SearchRow entry = index.getRowFactory().createRow();
            entry.copyFrom(row);
            keys.add(new SortKey(
                    row.getValue(first).getLong(), row.getValue(second).getLong(), entry));
        });
        keys.sort(KEY_ORDER);
        return keys;
    }
}
