package dev.millrace.tests.memory;

import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The program that {@link LiveHeapTest} forks to look for leaks. It runs queries with ever new values on one connection,
 * between writes, and prints the live heap after each stage.
 */
final class SoakWorkload {
    static final int STAGES = 5;

    /** Bounded caches take some 400 executions to fill, which is no leak. */
    private static final int WARM_UP_EXECUTIONS = 600;

    private static final int EXECUTIONS_BETWEEN_WRITES = 50;
    private static final List<String> QUERIES = List.of(
            "SELECT MAX(s) FROM (SELECT v, SUM(id) s FROM t WHERE id + 100000 > ? GROUP BY v) d",
            "WITH c AS (SELECT v, id FROM t WHERE id <> ?) SELECT COUNT(*) FROM c a JOIN c b ON a.id = b.v",
            "SELECT MAX(UPPER(name) || CAST(? AS INT)), MEDIAN(v) FROM (SELECT name, v FROM named)");

    private SoakWorkload() {}

    /** Takes the number of executions. */
    public static void main(String[] arguments) throws SQLException {
        int perStage = Integer.parseInt(arguments[0]) / STAGES;
        try (Connection connection = DriverManager.getConnection("jdbc:millrace:h2:mem:;millrace.mode=engine")) {
            Sql.execute(
                    connection,
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT) AS SELECT x, MOD(x * 7, 20) FROM SYSTEM_RANGE(1, 100)",
                    "CREATE VIEW named AS SELECT 'name ' || v AS name, v FROM (SELECT DISTINCT v FROM t) d");
            List<PreparedStatement> kept = new ArrayList<>();
            for (String sql : QUERIES) {
                kept.add(connection.prepareStatement(sql));
            }
            for (int execution = 1; execution <= WARM_UP_EXECUTIONS; execution++) {
                execute(connection, kept, execution);
            }
            for (int execution = 1; execution <= STAGES * perStage; execution++) {
                execute(connection, kept, WARM_UP_EXECUTIONS + execution);
                if (execution % perStage == 0) {
                    // The first collection only ages the soft references.
                    LiveHeapWorkload.liveBytes();
                    System.out.println("live " + LiveHeapWorkload.liveBytes());
                }
            }
        }
    }

    /** Uses a statement that stays prepared, a new one, or a text with the value in it. */
    private static void execute(Connection connection, List<PreparedStatement> kept, int value) throws SQLException {
        int query = value % QUERIES.size();
        if (value % 2 == 0) {
            kept.get(query).setInt(1, value);
            kept.get(query).executeQuery().close();
        } else if (value % 4 == 1) {
            try (PreparedStatement fresh = connection.prepareStatement(QUERIES.get(query))) {
                fresh.setInt(1, value);
                fresh.executeQuery().close();
            }
        } else {
            Sql.execute(connection, QUERIES.get(query).replace("?", Integer.toString(value)));
        }
        Routing.last(connection).assertEngine(QUERIES.get(query));
        if (value % EXECUTIONS_BETWEEN_WRITES == 0) {
            // Always the same text: H2 tidies its session when it prepares a new one, which would hide a leak there.
            Sql.execute(connection, "UPDATE t SET v = MOD(v + 1, 20) WHERE id = 7");
        }
    }
}
