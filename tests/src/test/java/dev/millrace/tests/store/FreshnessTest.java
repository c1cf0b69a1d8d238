package dev.millrace.tests.store;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A query sees the snapshot that H2 would give it, whoever wrote and whatever the store held before. */
class FreshnessTest {
    /** Without this, the oracle may answer from a cache of its own. */
    private static final String NO_REUSE = ";OPTIMIZE_REUSE_RESULTS=FALSE";

    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v INT) AS VALUES (1, 10), (2, 20)";

    @TempDir
    private Path directory;

    /** Only tables of several thousand rows are compared below the root of their B-tree. */
    @ParameterizedTest(name = "on file: {0}, {1}, {2} rows, seed {4}")
    @CsvSource({
        "false, TINY_SERIAL, 40, 1000, 1",
        "false, TINY_PARALLEL, 150, 600, 2",
        "true, TINY_SERIAL, 150, 600, 3",
        "false, SMALL_PARALLEL, 6000, 300, 4",
        "true, SMALL_PARALLEL, 6000, 300, 5",
        "true, DEFAULT, 10000, 120, 6"
    })
    void randomInterleaving(boolean onFile, EngineVariant variant, int rows, int steps, long seed) throws SQLException {
        String location =
                onFile ? TestDatabase.fileLocation(directory) + ";RETENTION_TIME=0" : TestDatabase.newMemoryLocation();
        try (TestDatabase database = TestDatabase.at(location + NO_REUSE, variant)) {
            new Interleaving(database, rows, seed).run(steps);
        }
    }

    /** In the interleavings H2 reads right after the engine, and would take the snapshot if the engine had not. */
    @ParameterizedTest
    @ValueSource(ints = {Connection.TRANSACTION_REPEATABLE_READ, Connection.TRANSACTION_SERIALIZABLE})
    void engineQueryStartsTheSnapshotOfItsTransaction(int level) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, TABLE)) {
            Connection reader = database.millrace();
            reader.setTransactionIsolation(level);
            reader.setAutoCommit(false);
            assertTotal(30, reader);
            database.execute("UPDATE t SET v = 0 WHERE id = 1");
            assertTotal(30, reader);
            assertEquals(
                    List.of("10"),
                    Sql.firstColumn(ConnectionPair.inOneSession(reader).h2(), "SELECT MIN(v) FROM t"));
            reader.commit();
            assertTotal(20, reader);
            reader.setAutoCommit(true);
            assertTotal(20, reader);
            database.execute("DELETE FROM t WHERE id = 2");
            assertTotal(0, reader);
        }
    }

    /** When the last row of a subtree goes, its untouched neighbour takes over its keys, but not its rows. */
    @Test
    void rowOfAVanishedSubtreeIsGone() throws SQLException {
        int rows = 5000;
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.SMALL_PARALLEL,
                "CREATE TABLE t (id INT PRIMARY KEY, v INT) AS SELECT x, 1 FROM SYSTEM_RANGE(1, " + rows + ")")) {
            for (int id = 1; id <= rows / 2; id++) {
                database.execute("DELETE FROM t WHERE id = " + id);
                assertTotal(rows - id, database.millrace());
            }
        }
    }

    @Test
    void rollbackAndRewriteOfTheSameRowIsSeen() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, TABLE)) {
            Connection session = database.millrace();
            session.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            session.setAutoCommit(false);
            for (int value = 1; value <= 3; value++) {
                Sql.execute(session, "SAVEPOINT mark", "UPDATE t SET v = " + value + " WHERE id = 1");
                assertTotal(20 + value, session);
                Sql.execute(session, "ROLLBACK TO SAVEPOINT mark");
            }
            assertTotal(30, session);
        }
    }

    @Test
    void preparedTransactionThatAnotherSessionCommitsIsSeen() throws SQLException {
        try (TestDatabase database = TestDatabase.onFile(directory, EngineVariant.DEFAULT)) {
            database.execute(TABLE);
            try (Connection writer = database.connectToH2(";AUTOCOMMIT=OFF")) {
                Sql.execute(writer, "INSERT INTO t VALUES (3, 12)", "PREPARE COMMIT pending");
            }
            assertTotal(30, database.millrace());
            database.execute("COMMIT TRANSACTION pending");
            assertTotal(42, database.millrace());
        }
    }

    @Test
    void databaseThatChangedWhileItWasClosedIsReadAgain() throws SQLException {
        String location = TestDatabase.fileLocation(directory);
        for (int value = 1; value <= 2; value++) {
            try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + location)) {
                Sql.execute(
                        h2,
                        "CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY, v INT)",
                        "MERGE INTO t VALUES (1, " + value + ")");
            }
            try (Connection millrace =
                    DriverManager.getConnection("jdbc:millrace:h2:" + location + ";millrace.mode=engine")) {
                assertTotal(value, millrace);
            }
        }
    }

    private static void assertTotal(int expected, Connection millrace) throws SQLException {
        assertEquals(List.of(Integer.toString(expected)), Sql.firstColumn(millrace, "SELECT SUM(v) FROM t"));
        Routing.last(millrace).assertEngine("the sum");
    }
}
