package dev.millrace.tests.memory;

import dev.millrace.tests.harness.Routing;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * The program that {@link SmallHeapTest} forks for long values. Its file database has more text than the heap can hold.
 * It prints each query's route and row count.
 */
final class LongTextWorkload {
    static final int ROWS = 2200;
    static final int LENGTH = 20_000;

    private static final List<String> QUERIES =
            List.of("SELECT LENGTH(MAX(body)) FROM documents", "SELECT body FROM documents ORDER BY body DESC");

    private LongTextWorkload() {}

    /** Takes the directory for the database. */
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:millrace:h2:" + Path.of(arguments[0], "text")
                        + ";CACHE_SIZE=2048;MAX_COMPACT_TIME=0;millrace.mode=engine;millrace.threads=2");
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE documents (id INT PRIMARY KEY, body VARCHAR)");
            PreparedStatement insert = connection.prepareStatement("INSERT INTO documents VALUES (?, ?)");
            for (int id = 0; id < ROWS; id++) {
                insert.setInt(1, id);
                insert.setString(2, id + "x".repeat(LENGTH));
                insert.execute();
            }
            for (String sql : QUERIES) {
                int rows = 0;
                try (ResultSet result = statement.executeQuery(sql)) {
                    while (result.next()) {
                        rows += result.getString(1).isEmpty() ? 0 : 1;
                    }
                }
                System.out.println(Routing.last(connection).route() + " " + rows);
            }
        }
    }
}
