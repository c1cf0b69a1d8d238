package dev.millrace.tests.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.store.ResultStore;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kept result serves for as long as its tables match the reader's snapshot, and no longer. */
class ViewFreshnessTest {
    private static final String MATERIALIZE = ";millrace.materialize=v";
    private static final String TOTAL = "SELECT SUM(x), COUNT(*) FROM t";

    @AutoClose
    private final TestDatabase database = TestDatabase.at(
            TestDatabase.newMemoryLocation() + ";OPTIMIZE_REUSE_RESULTS=FALSE", EngineVariant.TINY_SERIAL);

    private final ConnectionPair reader = ConnectionPair.inOneSession(database.connect(MATERIALIZE));

    ViewFreshnessTest() throws SQLException {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, g INT, x INT) AS SELECT x, MOD(x, 3), x FROM SYSTEM_RANGE(1, 20)",
                "CREATE VIEW v AS SELECT g, SUM(x) s, COUNT(*) n FROM t GROUP BY g");
        Explained.assertReads(reader, "v", TOTAL);
    }

    @Test
    void resultServesOtherQueriesAndConnections() throws SQLException {
        ConnectionPair other = ConnectionPair.inOneSession(database.connect(MATERIALIZE));
        assertTrue(Explained.answersWithoutTables(database, other, "SELECT SUM(x) FROM t WHERE g = 1"));
        assertTrue(Explained.answersWithoutTables(database, other, "SELECT * FROM v"));
        database.execute("CREATE TABLE unrelated (a INT) AS VALUES 1");
        assertTrue(Explained.answersWithoutTables(database, reader, TOTAL));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t VALUES (99, 7, 100)",
                "UPDATE t SET x = -x WHERE id = 3",
                "DELETE FROM t WHERE g = 1",
                "TRUNCATE TABLE t",
                "ALTER TABLE t ADD COLUMN y INT BEFORE g",
                "DROP TABLE t CASCADE; CREATE TABLE t (id INT PRIMARY KEY, g INT, x INT) AS VALUES (1, 1, 5);"
                        + " CREATE VIEW v AS SELECT g, SUM(x) s, COUNT(*) n FROM t GROUP BY g",
                "CREATE OR REPLACE VIEW v AS SELECT g, COUNT(*) s, SUM(x) n FROM t GROUP BY g"
            })
    void changeHasTheResultComputedAgainOnce(String change) throws SQLException {
        database.execute(change);
        assertFalse(Explained.answersWithoutTables(database, reader, TOTAL));
        assertTrue(Explained.answersWithoutTables(database, reader, TOTAL));
    }

    @Test
    void changeToANestedViewOrASecondTableCounts() throws SQLException {
        database.execute(
                "CREATE TABLE d (g INT, name VARCHAR) AS VALUES (0, 'a'), (1, 'b'), (2, 'b')",
                "CREATE VIEW inner_view AS SELECT g, x, id FROM t WHERE x > id - 1",
                "CREATE OR REPLACE VIEW v AS SELECT name, SUM(x) s FROM inner_view i JOIN d ON i.g = d.g GROUP BY name");
        Explained.assertReads(reader, "v", "SELECT * FROM v");
        database.execute("UPDATE d SET name = 'a' WHERE g = 2");
        Explained.assertReads(reader, "v", "SELECT * FROM v");
        database.execute("CREATE OR REPLACE VIEW inner_view AS SELECT g, x, id FROM t WHERE x < id - 1");
        Explained.assertReads(reader, "v", "SELECT * FROM v");
    }

    @Test
    void droppedViewLeavesItsQueriesWorking() throws SQLException {
        database.execute("DROP VIEW v", "INSERT INTO t VALUES (99, 7, 100)");
        Explained.assertReadsNone(reader, TOTAL);
        database.execute("CREATE VIEW v AS SELECT SUM(x) s, COUNT(*) n FROM t");
        reader.assertSameInEngine(TOTAL);
        assertTrue(Explained.answersWithoutTables(database, reader, TOTAL));
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                Connection.TRANSACTION_READ_UNCOMMITTED,
                Connection.TRANSACTION_READ_COMMITTED,
                Connection.TRANSACTION_REPEATABLE_READ,
                Connection.TRANSACTION_SERIALIZABLE
            })
    void sessionsThatShareAResultEachSeeTheirOwnSnapshot(int level) throws SQLException {
        List<ConnectionPair> sessions = List.of(reader, ConnectionPair.inOneSession(database.connect(MATERIALIZE)));
        for (ConnectionPair session : sessions) {
            session.millrace().setTransactionIsolation(level);
            session.millrace().setAutoCommit(false);
        }
        Random random = new Random(level);
        for (int step = 0; step < 300; step++) {
            int index = random.nextInt(2);
            ConnectionPair session = sessions.get(index);
            // Each session has its own keys, so neither waits for the other.
            int id = 100 + 2 * step + index;
            switch (random.nextInt(8)) {
                case 0 -> session.execute("INSERT INTO t VALUES (%d, %d, %d)".formatted(id, step % 4, step));
                case 1 -> session.execute("DELETE FROM t WHERE id = " + (2 * random.nextInt(11) + index));
                case 2 -> session.millrace().commit();
                case 3 -> session.millrace().rollback();
                case 4 -> {
                    Savepoint savepoint = session.millrace().setSavepoint();
                    session.execute("INSERT INTO t VALUES (%d, 0, 1000)".formatted(id));
                    session.assertSameInEngine(TOTAL);
                    session.millrace().rollback(savepoint);
                }
                default -> session.assertSameInEngine(TOTAL);
            }
        }
        Explained.assertReads(reader, "v", TOTAL);
    }

    /** At REPEATABLE READ, H2 takes its snapshot of a table when a statement first uses that. */
    @Test
    void viewDoesNotStartTheSnapshotOfATableThatTheQueryDoesNotRead() throws SQLException {
        database.execute(
                "CREATE TABLE d (g INT) AS VALUES 1",
                "CREATE OR REPLACE VIEW v AS SELECT x FROM t JOIN d ON t.g = d.g");
        reader.millrace().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        reader.millrace().setAutoCommit(false);
        reader.assertSameInEngine(TOTAL);
        database.execute("UPDATE d SET g = 2");
        assertEquals(List.of("2"), Sql.firstColumn(reader.h2(), "SELECT g FROM d"));
    }

    @Test
    void timeZoneBelongsToTheResult() throws SQLException {
        database.execute(
                "CREATE TABLE z (at TIMESTAMP WITH TIME ZONE) AS VALUES TIMESTAMP WITH TIME ZONE '2020-01-01 12:00:00Z'",
                "CREATE OR REPLACE VIEW v AS SELECT CAST(at AS TIMESTAMP) here FROM z");
        for (String zone : List.of("UTC", "Asia/Tokyo", "Europe/London", "UTC")) {
            reader.execute("SET TIME ZONE '" + zone + "'");
            Explained.assertReads(reader, "v", "SELECT CAST(here AS VARCHAR) FROM v");
        }
        assertTrue(Explained.answersWithoutTables(database, reader, "SELECT * FROM v"));
    }

    @Test
    void viewThatReadsTheClockFollowsIt() throws SQLException {
        database.execute(
                "CREATE TABLE due (at TIMESTAMP(9)) AS VALUES TIMESTAMP '2020-01-01 00:00:00'",
                "CREATE OR REPLACE VIEW v AS SELECT at, LOCALTIMESTAMP(9) seen FROM due WHERE at < CURRENT_DATE - 1");
        String query = "SELECT MAX(seen) FROM v";
        List<String> first = Sql.firstColumn(reader.millrace(), query);
        while (first.equals(Sql.firstColumn(reader.h2(), query))) {
            Thread.onSpinWait();
        }
        assertNotEquals(first, Sql.firstColumn(reader.millrace(), query));
        Routing.last(reader.millrace()).assertEngine(query);
    }

    @Test
    void resultCountsInTheBudgetAndGoesWithItsTable() throws SQLException {
        ResultStore results = database.engine().results();
        MemoryBudget budget = database.engine().budget();
        assertTrue(results.idleBytes() > 0);
        assertEquals(0, budget.reserved());
        long limit = budget.limit();
        budget.setLimit(1);
        assertEquals(0, results.totalBytes());
        budget.setLimit(limit);
        reader.assertSameInEngine(TOTAL);
        assertTrue(results.totalBytes() > 0);
        database.execute("DROP TABLE t CASCADE");
        reader.millrace().close();
        assertEquals(0, results.totalBytes());
    }

    @Test
    void viewThatFailsOnRowsThatTheQueryDoesNotNeedLeavesTheAnswerToH2() throws SQLException {
        database.execute("CREATE OR REPLACE VIEW v AS SELECT id, g, 1 / g q FROM t");
        reader.assertSameInH2("SELECT id FROM t WHERE g > 0", "H2 raised 22012");
    }
}
