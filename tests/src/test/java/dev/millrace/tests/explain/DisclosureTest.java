package dev.millrace.tests.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.config.ConnectionRequest;
import dev.millrace.driver.jdbc.MillraceConnection;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.Policies;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** EXPLAIN and SHOW tell a user nothing about a table that H2 would not let that user read. */
class DisclosureTest {
    private static final String NOT_ENOUGH_RIGHTS = "90096";
    private static final String BOB = ";USER=bob;PASSWORD=b";
    private static final String THROUGH_VIEW = "SELECT COUNT(*) FROM staff_pay WHERE pay > 9000";

    @AutoClose
    private final TestDatabase database = open("x");

    private final Connection bob = database.connect(BOB);

    DisclosureTest() throws SQLException {}

    /** The rows in which the databases differ are outside the view, so only someone who may read the table sees a difference. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "EXPLAIN",
                "EXPLAIN ANALYZE",
                "EXPLAIN MILLRACE FORMAT JSON",
                "EXPLAIN MILLRACE ANALYZE FORMAT DOT",
                "EXPLAIN MILLRACE LOGICAL",
                "EXPLAIN MILLRACE REWRITES",
                "EXPLAIN MILLRACE MEMO"
            })
    void explainDoesNotDependOnRowsBehindAView(String prefix) throws SQLException {
        String explain = prefix + " " + THROUGH_VIEW;
        String forBob = withoutStopwatch(bob, explain);
        try (TestDatabase other = open("9999")) {
            assertEquals(forBob, withoutStopwatch(other.connect(BOB), explain));
            assertNotEquals(
                    withoutStopwatch(database.millrace(), explain), withoutStopwatch(other.millrace(), explain));
        }
        assertTrue(forBob.contains("Route: engine") || forBob.contains("\"engine\""), forBob);
        assertTrue(forBob.contains("may not read") && !forBob.contains("777"), forBob);
    }

    @Test
    void figuresComeWithAGrantAndGoWithARevoke() throws SQLException {
        database.execute("GRANT SELECT, INSERT ON salary TO bob");
        assertEquals(
                777,
                JsonPlan.of(bob, "ANALYZE", THROUGH_VIEW)
                        .operator("Scan salary")
                        .number("estimatedRows"));
        assertTrue(ShowTest.rows(bob, "CACHE", "TABLE_NAME").contains("SALARY"));
        String direct = "EXPLAIN MILLRACE SELECT SUM(pay) FROM salary";
        try (PreparedStatement prepared = bob.prepareStatement(direct)) {
            assertTrue(Sql.firstColumn(prepared.executeQuery()).get(0).contains("777"));
            database.execute("REVOKE SELECT ON salary FROM bob");
            assertEquals(NOT_ENOUGH_RIGHTS, Answer.of(prepared::executeQuery).sqlState());
        }
        assertEquals(NOT_ENOUGH_RIGHTS, Answer.of(bob, direct).sqlState());
        JsonPlan plan = JsonPlan.of(bob, "ANALYZE", THROUGH_VIEW);
        assertFalse(plan.has("estimatedMs") || plan.has("analysis.peakBytes"), plan::toString);
        assertTrue(plan.operators().stream()
                .noneMatch(operator -> operator.has("estimatedRows") || operator.has("actual")));
        assertFalse(ShowTest.rows(bob, "CACHE", "TABLE_NAME").contains("SALARY"));
    }

    @Test
    void cacheListsNeitherOtherDatabasesNorOtherSessionsTemporaryTables() throws SQLException {
        Sql.execute(
                database.millrace(),
                "CREATE LOCAL TEMPORARY TABLE notes (n INT) AS VALUES 1",
                "SELECT SUM(n) FROM notes");
        database.assertSameInEngine("SELECT SUM(pay), SUM(age) FROM salary JOIN staff USING (id)");
        assertEquals(Set.of("NOTES", "SALARY", "STAFF"), cachedTables(database.millrace()));
        assertEquals(Set.of("SALARY", "STAFF"), cachedTables(database.connect("")));
        assertEquals(Set.of("STAFF"), cachedTables(bob));
        ConnectionRequest elsewhere =
                ConnectionRequest.parse("jdbc:millrace:h2:" + TestDatabase.newMemoryLocation(), new Properties());
        try (Connection other = MillraceConnection.open(elsewhere, Policies.BY_ESTIMATES, database::engine)) {
            Sql.execute(other, "CREATE TABLE salary (id INT PRIMARY KEY, pay INT)");
            assertEquals(Set.of(), cachedTables(other));
        }
    }

    /** @param hiddenPay for the rows that the view leaves out */
    private static TestDatabase open(String hiddenPay) throws SQLException {
        return TestDatabase.inMemory(
                EngineVariant.SMALL_PARALLEL,
                "CREATE TABLE salary (id INT PRIMARY KEY, pay INT) AS SELECT x, CASEWHEN(x > 300, " + hiddenPay
                        + ", x) FROM SYSTEM_RANGE(1, 777)",
                "CREATE TABLE staff (id INT PRIMARY KEY, age INT) AS SELECT x, 30 FROM SYSTEM_RANGE(1, 300)",
                "CREATE VIEW staff_pay AS SELECT id, pay FROM salary WHERE id IN (SELECT id FROM staff)",
                "CREATE USER bob PASSWORD 'b'",
                "GRANT SELECT ON staff, staff_pay TO bob");
    }

    private static Set<String> cachedTables(Connection connection) throws SQLException {
        return Set.copyOf(ShowTest.rows(connection, "CACHE", "TABLE_NAME"));
    }

    private static String withoutStopwatch(Connection connection, String explain) throws SQLException {
        return Shop.text(connection, explain).replaceAll("Actual time: .*?(?=Result)|Actual time: .*", "");
    }
}
