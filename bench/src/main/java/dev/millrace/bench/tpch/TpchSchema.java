package dev.millrace.bench.tpch;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;

/** TPC-H's tables as a careful H2 user would declare them, so that H2 is measured at its best. */
final class TpchSchema {
    /** One for each foreign key that is not the start of a primary key. */
    static final List<String> INDEXES = List.of(
            "nation (n_regionkey)",
            "supplier (s_nationkey)",
            "customer (c_nationkey)",
            "partsupp (ps_suppkey)",
            "orders (o_custkey)",
            "lineitem (l_partkey, l_suppkey)",
            "lineitem (l_suppkey)");

    private TpchSchema() {}

    static String createTable(TpchTable<?> table) {
        return "CREATE TABLE " + table.getTableName() + " (" + columns(table) + ", PRIMARY KEY (" + primaryKey(table)
                + "))";
    }

    /** For DuckDB, which scans and hashes, and would only load more slowly with keys. */
    static String createTableWithoutKey(TpchTable<?> table) {
        return "CREATE TABLE " + table.getTableName() + " (" + columns(table) + ")";
    }

    /** The Java value for the column's SQL type. */
    static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(row);
            case INTEGER -> column.getInteger(row);
            // The generator counts in hundredths, and divides only to hand out a double.
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
            case DATE -> LocalDate.ofEpochDay(column.getDate(row));
            case VARCHAR -> column.getString(row);
        };
    }

    private static String columns(TpchTable<?> table) {
        return table.getColumns().stream()
                .map(column -> column.getColumnName() + " " + sqlType(column) + " NOT NULL")
                .collect(Collectors.joining(", "));
    }

    private static String sqlType(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DOUBLE -> "DECIMAL(15,2)";
            case DATE -> "DATE";
            case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
        };
    }

    private static String primaryKey(TpchTable<?> table) {
        return switch (table.getTableName()) {
            case "lineitem" -> "l_orderkey, l_linenumber";
            case "partsupp" -> "ps_partkey, ps_suppkey";
            default -> table.getColumns().get(0).getColumnName();
        };
    }
}
