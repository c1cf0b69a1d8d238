package dev.millrace.tests.routing;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A repeated query gets its last result where H2 would give that, and never a stale one. */
class ResultReuseTest {
    private static final String REPORT = "SELECT g, SUM(v) FROM t JOIN u ON u.id = t.g WHERE v > ? GROUP BY g";

    @AutoClose
    private final TestDatabase database = TestDatabase.reusingResults(
            EngineVariant.SMALL_PARALLEL,
            "CREATE TABLE t (id INT PRIMARY KEY, g INT, v INT) AS SELECT x, MOD(x, 7), x FROM SYSTEM_RANGE(1, 500)",
            "CREATE TABLE u (id INT PRIMARY KEY) AS SELECT x FROM SYSTEM_RANGE(0, 5)",
            "CREATE TABLE other (id INT)");

    private final Connection millrace = database.millrace();
    private final ConnectionPair session = ConnectionPair.inOneSession(millrace);

    ResultReuseTest() throws SQLException {}

    @Test
    void onlyTheSameTextAndValuesReuseAResult() throws SQLException {
        assertComputed(REPORT, 5);
        assertReused(REPORT, 5);
        assertComputed(REPORT, 6);
        assertComputed("/* again */ " + REPORT, 6);
        assertReused(REPORT, 6);
        try (PreparedStatement limited = millrace.prepareStatement(REPORT)) {
            limited.setInt(1, 6);
            limited.setMaxRows(2);
            assertEquals(2, Sql.firstColumn(limited.executeQuery()).size());
        }
    }

    @Test
    void twoOpenResultsOfOneRunHaveTheirOwnPositions() throws SQLException {
        String sql = "SELECT DISTINCT g FROM t";
        ResultSet first = millrace.createStatement().executeQuery(sql);
        first.next();
        assertEquals(7, Sql.firstColumn(millrace, sql).size());
        assertTrue(isReused(Routing.last(millrace)));
        assertEquals(6, Sql.firstColumn(first).size());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE t SET v = 0 WHERE id = 9",
                "DELETE FROM u WHERE id = 2",
                "TRUNCATE TABLE u",
                "ALTER TABLE t ALTER COLUMN v NUMERIC(9, 2)",
                "ALTER TABLE u RENAME TO gone; ALTER TABLE other RENAME TO u"
            })
    void changeByAnotherConnectionIsSeen(String change) throws SQLException {
        assertComputed(REPORT, 5);
        database.execute(change);
        assertComputed(REPORT, 5);
    }

    /** Mode auto has a shorter way to the result, without a statement of H2's. */
    @Test
    void readerThatKeepsReusingNeverMissesACommitThatItHasHeardOf() throws Exception {
        database.execute("CREATE TABLE big (id INT PRIMARY KEY, v INT) AS SELECT x, 0 FROM SYSTEM_RANGE(1, 20000)");
        database.execute("CREATE TABLE changing (negated INT) AS SELECT -x FROM SYSTEM_RANGE(1, 2000)");
        // No index serves the join, so H2 cannot win a trial, after which nothing would be reused for long.
        String sum = "SELECT SUM(v) FROM big JOIN changing ON negated = -id";
        Connection auto = database.connect(";millrace.mode=auto");
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int round = 0; round < 25; round++) {
                assertDoesNotThrow(() -> database.execute("UPDATE big SET v = v + 1 WHERE id <= 2000"));
            }
        });
        int reuses = 0;
        while (!writer.isDone() || reuses == 0) {
            long byKey = Long.parseLong(
                    Sql.firstColumn(auto, "SELECT v FROM big WHERE id = 1").get(0));
            long total = Long.parseLong(Sql.firstColumn(auto, sum).get(0));
            assertTrue(total >= 2000 * byKey && total % 2000 == 0, total + " after " + byKey);
            reuses += isReused(Routing.last(auto)) ? 1 : 0;
        }
        writer.get();
    }

    @Test
    void changeToAnotherTableKeepsTheResult() throws SQLException {
        assertComputed(REPORT, 5);
        database.execute("INSERT INTO other VALUES 1", "CREATE TABLE more (id INT)");
        assertReused(REPORT, 5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"})
    void ownWritesAndTheirRollbackAreSeen(String isolation) throws SQLException {
        Sql.execute(millrace, "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + isolation);
        millrace.setAutoCommit(false);
        assertComputed(REPORT, 5);
        Savepoint before = millrace.setSavepoint();
        Sql.execute(millrace, "DELETE FROM t WHERE g = 1");
        assertComputed(REPORT, 5);
        millrace.rollback(before);
        assertComputed(REPORT, 5);
    }

    @Test
    void commitOfWritesThatWerePendingDuringTheRunIsSeen() throws SQLException {
        database.h2().setAutoCommit(false);
        database.execute("DELETE FROM t WHERE g = 1");
        assertComputed(REPORT, 5);
        assertReused(REPORT, 5);
        database.h2().commit();
        assertComputed(REPORT, 5);
    }

    @Test
    void reuseStartsTheSnapshotOfARepeatableRead() throws SQLException {
        String count = "SELECT SUM(id) FROM u";
        millrace.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        millrace.setAutoCommit(false);
        Sql.firstColumn(millrace, count);
        millrace.commit();
        assertEquals(List.of("15"), Sql.firstColumn(millrace, count));
        assertTrue(isReused(Routing.last(millrace)));
        database.execute("DELETE FROM u");
        assertEquals(List.of("15"), Sql.firstColumn(millrace, count));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET OPTIMIZE_REUSE_RESULTS 0",
                "SET LAZY_QUERY_EXECUTION TRUE",
                "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ UNCOMMITTED",
                "SET MILLRACE mode = 'verify'"
            })
    void settingEndsTheReuse(String setting) throws SQLException {
        assertComputed(REPORT, 5);
        Sql.execute(millrace, setting);
        assertComputed(REPORT, 5);
        assertComputed(REPORT, 5);
    }

    @Test
    void queryThatReadsTheClockIsRunAgain() throws SQLException {
        database.execute(
                "CREATE VIEW recent AS SELECT id FROM t WHERE CURRENT_TIMESTAMP > DATEADD(DAY, id, DATE '2000-01-01')");
        assertComputed("SELECT COUNT(*) FROM recent");
        assertComputed("SELECT COUNT(*) FROM recent");
    }

    @Test
    void revokeClosesAResultThatIsKept() throws SQLException {
        database.execute("CREATE USER bob PASSWORD 'b'", "GRANT SELECT, INSERT ON t, u TO bob");
        Connection bob = database.connect(";USER=bob;PASSWORD=b");
        try (PreparedStatement report = bob.prepareStatement("SELECT SUM(v) FROM t")) {
            report.executeQuery();
            report.executeQuery();
            assertTrue(isReused(Routing.last(bob)));
            database.execute("REVOKE SELECT ON t FROM bob");
            // H2 goes on running a statement that it has prepared, so only the route shows the change here.
            report.executeQuery();
            Routing.last(bob).assertH2("90096", "the prepared report");
            assertEquals(
                    "90096",
                    Answer.of(bob, "SELECT SUM(v) FROM t /* new to H2 */").sqlState());
        }
    }

    @Test
    void resultsAndPlansGiveWayToTheBudget() throws SQLException {
        MemoryBudget budget = database.engine().budget();
        long limit = budget.limit();
        assertComputed(REPORT, 5);
        budget.setLimit(0);
        budget.setLimit(limit);
        assertComputed(REPORT, 5);
        assertReused(REPORT, 5);
    }

    private void assertComputed(String sql, Object... parameters) throws SQLException {
        Routing routing = session.assertSame(sql, parameters);
        routing.assertEngine(sql);
        assertFalse(isReused(routing), sql);
    }

    private void assertReused(String sql, Object... parameters) throws SQLException {
        Routing routing = session.assertSame(sql, parameters);
        assertTrue(isReused(routing), routing.toString());
    }

    private static boolean isReused(Routing routing) {
        return routing.reason().contains("reused");
    }
}
