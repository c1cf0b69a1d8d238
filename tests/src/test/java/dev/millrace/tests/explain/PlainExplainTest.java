package dev.millrace.tests.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** H2's own EXPLAIN shows what would really run. */
class PlainExplainTest {
    @AutoClose
    private final TestDatabase database = Shop.open();

    private final Connection auto = database.connect(";millrace.mode=auto");

    PlainExplainTest() throws SQLException {}

    @ParameterizedTest
    @ValueSource(strings = {"EXPLAIN", "explain plan for", "/* note */ EXPLAIN ANALYZE"})
    void showsThePlanOfMillraceInTheColumnOfH2(String prefix) throws SQLException {
        try (PreparedStatement explain = auto.prepareStatement(prefix + " " + Shop.REPORT.replace("'r3'", "?") + ";")) {
            explain.setString(1, "r5");
            ResultSet row = explain.executeQuery();
            assertTrue(row.next());
            String plan = row.getString("PLAN");
            assertTrue(plan.startsWith("Route: engine") && plan.contains("'r5'"), plan);
            assertEquals(prefix.contains("ANALYZE"), plan.contains("Actual time"), plan);
            assertFalse(row.next());
            assertEquals("PLAN", explain.getMetaData().getColumnLabel(1));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "EXPLAIN SELECT name FROM customer WHERE id = 7",
                "EXPLAIN ANALYZE SELECT name FROM customer WHERE id = 7",
                "EXPLAIN SELECT SUM(total + RAND()) FROM orders",
                "EXPLAIN SELECT /*+ MILLRACE(off) */ SUM(total) FROM orders GROUP BY customer",
                "EXPLAIN SELECT SUM(total) FROM orders WHERE customer = ? GROUP BY customer",
                "EXPLAIN DELETE FROM orders"
            })
    void isUntouchedOnRouteH2(String sql) throws SQLException {
        new ConnectionPair(database.h2(), auto).assertSame(sql);
    }

    @ParameterizedTest
    @ValueSource(strings = {"EXPLAIN", "EXPLAIN SELECT nothing FROM orders", "EXPLAIN ANALYZE SELECT FROM WHERE"})
    void invalidTextRaisesTheExceptionOfH2(String sql) {
        assertEquals(
                Answer.of(database.h2(), sql).failure().orElseThrow().getMessage(),
                Answer.of(database.millrace(), sql).failure().orElseThrow().getMessage());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE orders SET total = total + 1",
                "SELECT SUM(total) FROM FINAL TABLE (UPDATE orders SET total = total + 1)",
                "SELECT SUM(total) FROM orders; UPDATE orders SET total = total + 1"
            })
    void analyzeOfAWriteRunsOnce(String sql) throws SQLException {
        Sql.execute(database.millrace(), "EXPLAIN ANALYZE " + sql);
        assertEquals(List.of("1"), Sql.firstColumn(database.h2(), "SELECT total FROM orders WHERE id = 0"));
    }
}
