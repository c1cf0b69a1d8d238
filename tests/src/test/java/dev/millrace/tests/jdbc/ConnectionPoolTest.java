package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** HikariCP needs nothing but the new URL. */
class ConnectionPoolTest {
    @AutoClose
    private final HikariDataSource pool = new HikariDataSource();

    @BeforeEach
    void configure() {
        pool.setJdbcUrl("jdbc:millrace:h2:" + TestDatabase.newMemoryLocation());
        pool.addDataSourceProperty("millrace.mode", "engine");
        pool.setMaximumPoolSize(2);
    }

    @Test
    void pooledConnectionsSeeEachOthersCommits() throws SQLException {
        try (Connection writer = pool.getConnection();
                Connection reader = pool.getConnection()) {
            Sql.execute(writer, "CREATE TABLE t (a INT) AS VALUES 1, 2");
            assertTotal("3", reader);
            Sql.execute(writer, "INSERT INTO t VALUES 4");
            assertTotal("7", reader);
        }
    }

    @Test
    void workThatThePoolRollsBackLeavesNoTraceInTheStore() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            Sql.execute(connection, "CREATE TABLE t (a INT) AS VALUES 1, 2");
            connection.setAutoCommit(false);
            Sql.execute(connection, "INSERT INTO t VALUES 4");
            assertTotal("7", connection);
        }
        try (Connection connection = pool.getConnection()) {
            assertTotal("3", connection);
        }
    }

    private static void assertTotal(String expected, Connection connection) throws SQLException {
        assertEquals(List.of(expected), Sql.firstColumn(connection, "SELECT SUM(a) FROM t"));
        Routing.last(connection).assertEngine("the sum");
    }
}
