package dev.millrace.cli.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class QueryTimerTest {
    @Test
    void noTwoRunsHaveTheSameText() throws SQLException {
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:;QUERY_STATISTICS=TRUE");
                QueryTimer timer = new QueryTimer(h2, 0)) {
            timer.run("SELECT 42 -- a comment");
            timer.run("SELECT 42 -- a comment");

            assertEquals(
                    2,
                    number(
                            h2,
                            "SELECT COUNT(*) FROM INFORMATION_SCHEMA.QUERY_STATISTICS WHERE SQL_STATEMENT LIKE 'SELECT 42%'"));
        }
    }

    @Test
    void theTimeoutDoesNotStayInTheSession() throws SQLException {
        String timeout = "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'QUERY_TIMEOUT'";
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
            QueryTimer timer = new QueryTimer(h2, 7);
            assertEquals(7000, number(h2, timeout));
            timer.close();
            assertEquals(0, number(h2, timeout));
        }
    }

    private static int number(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            return result.getInt(1);
        }
    }
}
