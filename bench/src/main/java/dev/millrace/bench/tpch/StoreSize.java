package dev.millrace.bench.tpch;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What Millrace's column store holds of TPC-H's tables, by its own account.
 *
 * @param columns without the row keys, which count in the bytes
 */
public record StoreSize(int columns, long bytes) {
    /** How many the eight tables have. */
    public static final int ALL_COLUMNS = TpchTable.getTables().stream()
            .mapToInt(table -> table.getColumns().size())
            .sum();

    /** As the queries so far have left it. */
    public static StoreSize now(Connection millrace) throws SQLException {
        return stored(millrace, table -> true);
    }

    /** Loads every column. Each table is counted at once, since the next may push it out of the budget. */
    public static StoreSize withAllColumns(Connection millrace) throws SQLException {
        int columns = 0;
        long bytes = 0;
        for (TpchTable<?> table : TpchTable.getTables()) {
            String maxima = table.getColumns().stream()
                    .map(TpchColumn::getColumnName)
                    .collect(Collectors.joining("), MAX(", "MAX(", ")"));
            try (Statement statement = millrace.createStatement()) {
                statement.execute("SELECT /*+ MILLRACE(engine) */ " + maxima + " FROM " + table.getTableName());
            }
            StoreSize size = stored(millrace, table.getTableName()::equalsIgnoreCase);
            columns += size.columns();
            bytes += size.bytes();
        }
        return new StoreSize(columns, bytes);
    }

    private static StoreSize stored(Connection millrace, Predicate<String> counted) throws SQLException {
        int columns = 0;
        long bytes = 0;
        try (Statement statement = millrace.createStatement();
                ResultSet cache = statement.executeQuery("SHOW MILLRACE CACHE")) {
            while (cache.next()) {
                if (counted.test(cache.getString("TABLE_NAME"))) {
                    columns += cache.getString("COLUMN_NAME").equals("_ROWID_") ? 0 : 1;
                    bytes += cache.getLong("BYTES");
                }
            }
        }
        return new StoreSize(columns, bytes);
    }
}
