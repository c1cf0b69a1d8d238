package dev.millrace.tests.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mode {@code auto} knows what reading a table in pieces costs, and what sorting on disk costs H2. */
class SpillCostTest {
    @AutoClose
    private final TestDatabase database;

    SpillCostTest(@TempDir Path directory) throws SQLException {
        database = TestDatabase.onFile(directory, EngineVariant.DEFAULT);
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, g INT, s VARCHAR) AS SELECT x, MOD(x, 100), 'text ' || x FROM SYSTEM_RANGE(1, 30000)");
    }

    @Test
    void plainScanOfATableThatCannotBeStoredStaysInH2() throws SQLException {
        String sql = "SELECT id, g FROM t WHERE s LIKE '%777%'";
        assertEquals("engine", plannedRoute(sql, "64m"));
        assertEquals("h2", plannedRoute(sql, "256k"));
    }

    @Test
    void badJoinGoesToTheEngineEvenIfItSpills() throws SQLException {
        assertEquals("engine", plannedRoute("SELECT COUNT(*) FROM t a JOIN t b ON a.s = b.s", "256k"));
    }

    @Test
    void sortThatSpillsGoesToTheEngineOnlyIfH2SpillsToo() throws SQLException {
        String sql = "SELECT * FROM t ORDER BY s";
        database.execute("SET MAX_MEMORY_ROWS 100000");
        assertEquals("h2", plannedRoute(sql, "256k"));
        database.execute("SET MAX_MEMORY_ROWS 1000");
        assertEquals("engine", plannedRoute(sql, "256k"));
    }

    private String plannedRoute(String sql, String memory) throws SQLException {
        Connection auto = database.connect(";millrace.mode=auto;millrace.memory=" + memory);
        String plan = Sql.firstColumn(auto, "EXPLAIN MILLRACE " + sql).get(0);
        return plan.lines().findFirst().orElseThrow().replace("Route: ", "");
    }
}
