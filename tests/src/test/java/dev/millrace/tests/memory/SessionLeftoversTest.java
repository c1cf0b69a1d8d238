package dev.millrace.tests.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** H2 keeps the plans of derived tables in the session, and drops them only after a preparation of its own. */
class SessionLeftoversTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT,
            "CREATE TABLE t (id INT PRIMARY KEY, v INT) AS SELECT x, MOD(x, 9) FROM SYSTEM_RANGE(1, 200)");

    SessionLeftoversTest() throws SQLException {}

    /** In mode verify H2 also runs the original text. With LIKE it prepares the statement again for each execution. */
    @ParameterizedTest
    @ValueSource(strings = {"engine", "verify"})
    void executionsLeaveNoPlans(String mode) throws SQLException {
        Connection connection = database.connect(";millrace.mode=" + mode);
        for (String sql : List.of(
                "SELECT MAX(s) FROM (SELECT v, SUM(id) s FROM t WHERE id > ? GROUP BY v) d",
                "WITH c AS (SELECT v FROM t WHERE id > ?) SELECT COUNT(*) FROM c a, c b WHERE a.v = b.v",
                "SELECT COUNT(*) FROM (SELECT DISTINCT v FROM t) d WHERE v > ? AND CAST(v AS VARCHAR) LIKE v || '%'")) {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int value = 0; value < 3; value++) {
                    statement.setInt(1, value);
                    statement.executeQuery().close();
                    assertEquals(0, derivedTablePlans(connection), sql);
                    Routing.last(connection).assertEngine(sql);
                }
            }
        }
    }

    private static int derivedTablePlans(Connection connection) throws SQLException {
        return ((SessionLocal) connection.unwrap(JdbcConnection.class).getSession())
                .getViewIndexCache(true)
                .size();
    }
}
