package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.Value;
import org.h2.value.ValueNumeric;
import org.h2.value.ValueReal;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mode verify returns H2's answer, reports a real difference, and keeps quiet about what SQL leaves open. */
class VerifyModeTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.SMALL_PARALLEL,
            "CREATE TABLE t (id INT PRIMARY KEY, g INT, v INT, r REAL)",
            "INSERT INTO t SELECT x, MOD(x * 7, 5), MOD(x * 13, 11), 1.0 / x FROM SYSTEM_RANGE(1, 500)",
            "CREATE INDEX ON t (g DESC, v DESC)");

    private final Connection verifying = database.connect(";millrace.mode=verify");

    VerifyModeTest() throws SQLException {}

    /** The index gives H2 another row order than the engine has, so only H2's own rows pass. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT g, v FROM t WHERE g > 0",
                "SELECT g, v FROM t WHERE g > 0 LIMIT 7",
                "SELECT g, v FROM t ORDER BY g DESC LIMIT 150 OFFSET 20",
                "SELECT SUM(v) FROM (SELECT v FROM t WHERE g > 0 LIMIT 7)",
                "SELECT v, ROW_NUMBER() OVER (ORDER BY g) FROM t WHERE g > 0",
                "SELECT LISTAGG(v) FROM t WHERE g > 0",
                "SELECT DISTINCT ON (g) g, v FROM t WHERE g > 0",
                "SELECT COUNT(*) FROM (SELECT v FROM t WHERE g > 0 LIMIT 7) WHERE v > 5",
                "SELECT SUM(g) FROM (SELECT DISTINCT g FROM t WHERE g > 0 LIMIT 2)",
                "SELECT STDDEV(r) * 1.5 FROM t WHERE g > 0",
                "SELECT STDDEV(r), SUM(r) FROM t WHERE g > 0"
            })
    void openChoicesAreNoDifference(String sql) throws SQLException {
        new ConnectionPair(database.h2(), verifying).assertSameInOrder(sql).assertEngine(sql);
    }

    @Test
    void crashOfH2IsItsOwnErrorAndNoBugOfOurs() throws SQLException {
        String sql = "SELECT x FROM t LEFT JOIN (SELECT * FROM SYSTEM_RANGE(1, 3)) ON x = NULLIF(g, 0)";
        assumeTrue(Answer.of(database.h2(), sql).failure().isPresent(), "older versions can look up NULL in a range");

        assertEquals("HY000", Answer.of(verifying, sql).sqlState());
        Routing.last(verifying).assertH2("H2 raised HY000", sql);
    }

    @Test
    void parametersAndMaxRowsReachBothRuns() throws SQLException {
        try (PreparedStatement statement = verifying.prepareStatement("SELECT id FROM t WHERE id > ? ORDER BY id")) {
            statement.setInt(1, 490);
            statement.setMaxRows(2);
            assertEquals(List.of("491", "492"), Sql.firstColumn(statement.executeQuery()));
        }
        Routing.last(verifying).assertEngine("the page");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT g, SUM(v + 0), MAX(r) FROM t GROUP BY g",
                "SELECT id FROM t WHERE r > 100",
                "SELECT r FROM t ORDER BY r DESC LIMIT 3",
                "SELECT id, r FROM t ORDER BY id LIMIT 2",
                "SELECT id + 0, r FROM t ORDER BY 1 LIMIT 9",
                "SELECT r FROM t WHERE id < 5 LIMIT 9",
                "SELECT id FROM t WHERE r > 100 LIMIT 1",
                "SELECT COUNT(*) FROM (SELECT id FROM t WHERE r > 100 LIMIT 7)",
                "SELECT SUM(r) FROM (SELECT r, v FROM t ORDER BY r DESC LIMIT 7)",
                "SELECT r, ROW_NUMBER() OVER (ORDER BY g) FROM t",
                "SELECT LISTAGG(v), MAX(r) FROM t",
                "SELECT LISTAGG(r) WITHIN GROUP (ORDER BY r) FROM t",
                "SELECT DISTINCT ON (g) g, r, v FROM t ORDER BY r DESC",
                "SELECT r, v FROM (SELECT r, v, ROW_NUMBER() OVER (PARTITION BY g ORDER BY r DESC) n FROM t) WHERE n = 1",
                "SELECT r, (SELECT x.v FROM t x WHERE x.g = t.g LIMIT 1) FROM t"
            })
    void differenceIsReportedAndEndsTheAcceleration(String sql) throws SQLException {
        new ConnectionPair(database.h2(), verifying).assertSameInEngine(sql);
        damageRowBehindTheStore(ValueReal.get(999));
        // The comment keeps H2 from using the result that it has cached.
        new ConnectionPair(database.h2(), verifying).assertSameInH2(sql + " -- again", "difference 1 in this JVM");
        database.assertSameInH2(sql + " -- in mode engine", "differs");
    }

    @Test
    void otherScaleIsADifferenceUnlessEqualValuesAreChosenFrom() throws SQLException {
        database.execute("ALTER TABLE t ALTER COLUMN r DECIMAL(9, 2)");
        ConnectionPair pair = new ConnectionPair(database.h2(), verifying);
        pair.assertSameInEngine("SELECT g, SUM(r) FROM t GROUP BY g");
        damageRowBehindTheStore(ValueNumeric.get(new BigDecimal("0.500")));

        pair.assertSameInEngine("SELECT MAX(r + 0) FROM t WHERE id > 1");
        pair.assertSameInH2("SELECT g, SUM(r) FROM t GROUP BY g -- again", "differs");
    }

    /** Changes a value in place, which H2 never does, so that the column store goes stale. */
    private void damageRowBehindTheStore(Value value) throws SQLException {
        SessionLocal session =
                (SessionLocal) database.h2().unwrap(JdbcConnection.class).getSession();
        session.getDatabase()
                .getMainSchema()
                .getTableOrView(session, "T")
                .getRow(session, 2)
                .setValue(3, value);
        database.h2().commit();
    }
}
