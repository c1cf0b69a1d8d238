package dev.millrace.tests.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that is larger than the budget is read from H2's snapshot in pieces. */
class PieceScanTest {
    private static final long MEMORY = 512 << 10;
    private static final String REPORT =
            "SELECT COUNT(*), SUM(id), SUM(LENGTH(s)), MAX(s) FROM t WHERE s NOT LIKE '%77'";

    @AutoClose
    private final TightDatabase tight;

    private final TestDatabase database;

    PieceScanTest(@TempDir Path directory) throws SQLException {
        tight = new TightDatabase(TestDatabase.fileLocation(directory), directory);
        database = tight.database;
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR) AS SELECT 2 * x, REPEAT('-', 100) || x FROM SYSTEM_RANGE(1, 4000)");
        tight.leave(MEMORY);
    }

    @AfterEach
    void nothingWasStoredOrSpilled() {
        assertEquals(0, database.engine().store().totalBytes());
        assertEquals(0, tight.disk.createdFiles());
        tight.assertNothingIsHeld();
    }

    @Test
    void rowsComeInKeyOrder() throws SQLException {
        database.assertSameInOrder("SELECT id FROM t WHERE s LIKE '%7'").assertEngine("a filter");
        database.assertSameInOrder("SELECT id FROM t WHERE s LIKE '%7' LIMIT 5 OFFSET 300")
                .assertEngine("a limit");
    }

    @Test
    void joinFiltersThePieces() throws SQLException {
        database.execute("CREATE TABLE u (id INT) AS VALUES 2, 3, 4000, 8000, NULL");
        database.assertSameInEngine("SELECT /*+ HASH_JOIN(u) */ t.s FROM t JOIN u ON u.id = t.id");
        database.execute("DROP TABLE u");
        tight.leave(MEMORY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SNAPSHOT"})
    void seesWhatTheSessionSees(String isolation) throws SQLException {
        ConnectionPair session = ConnectionPair.inOneSession(database.millrace());
        session.execute(
                "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + isolation, "SET AUTOCOMMIT OFF");
        session.assertSameInEngine(REPORT);

        session.execute(
                "INSERT INTO t VALUES (-1, 'own'), (401, 'own'), (9999, 'own')",
                "DELETE FROM t WHERE MOD(id, 400) = 2");
        database.execute("UPDATE t SET s = 'committed' WHERE MOD(id, 400) = 4", "SET AUTOCOMMIT OFF");
        database.execute("DELETE FROM t WHERE MOD(id, 400) = 6", "INSERT INTO t VALUES (403, 'uncommitted')");
        session.assertSameInEngine(REPORT);
    }

    /** The sample sees only the start of a value, so the estimate says that the table fits, and its load is refused. */
    @Test
    void piecesShrinkAroundLongValues() throws SQLException {
        database.execute(
                "DELETE FROM t WHERE id > 1000",
                "UPDATE t SET s = REPEAT('x', 20000) || id WHERE id BETWEEN 300 AND 400");
        database.assertSameInEngine(REPORT);
    }

    @Test
    void valueLargerThanTheBudgetSendsTheQueryToH2() throws SQLException {
        database.execute("UPDATE t SET s = REPEAT('x', 400000) WHERE id = 300");
        database.assertSameInH2(REPORT, "the setting 'memory'");
    }
}
