package dev.millrace.tests.remote;

import dev.millrace.tests.harness.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The queries that a database has run since this was made, by its own statistics. */
final class StatementLog {
    private static final String OTHERS =
            " FROM INFORMATION_SCHEMA.QUERY_STATISTICS WHERE SQL_STATEMENT NOT LIKE '%QUERY_STATISTICS%'";

    private final Connection observer;

    StatementLog(Connection observer) throws SQLException {
        this.observer = observer;
        Sql.execute(observer, "SET QUERY_STATISTICS FALSE", "SET QUERY_STATISTICS TRUE");
    }

    long executions() throws SQLException {
        return Long.parseLong(Sql.firstColumn(observer, "SELECT SUM(EXECUTION_COUNT)" + OTHERS)
                .get(0));
    }

    /** How many rows each statement that read for the engine has sent. */
    List<Long> rowsOfReads() throws SQLException {
        return Sql.firstColumn(
                        observer, "SELECT CUMULATIVE_ROW_COUNT" + OTHERS + " AND SQL_STATEMENT LIKE '%100 PERCENT%'")
                .stream()
                .map(Long::valueOf)
                .toList();
    }
}
