package dev.millrace.tests.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What it takes to keep the store fresh, counted in rows read from H2. */
class RefreshCostTest {
    private static final int ROWS = 60_000;
    private static final int SMALL_PART = ROWS / 10;

    @ParameterizedTest(name = "on file: {0}")
    @ValueSource(booleans = {false, true})
    void workFollowsTheChangeAndNotTheTable(boolean onFile, @TempDir Path directory) throws SQLException {
        try (TestDatabase database = onFile
                ? TestDatabase.onFile(directory, EngineVariant.DEFAULT)
                : TestDatabase.inMemory(EngineVariant.DEFAULT)) {
            database.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT) AS SELECT x, x FROM SYSTEM_RANGE(1, " + ROWS + ")",
                    "CREATE TABLE other (id INT)");
            StoreProbe probe = new StoreProbe(database.h2(), database.engine().store());
            assertEquals(ROWS, probe.refresh("T", 0, 1));

            for (String harmless : List.of("SELECT 1", "INSERT INTO other VALUES 1", "CHECKPOINT", "SET @x = 1")) {
                database.execute(harmless);
                assertEquals(0, probe.refresh("T", 0, 1), harmless);
            }
            for (String change : List.of(
                    "UPDATE t SET v = 0 WHERE id = 30000",
                    "INSERT INTO t VALUES (70000, 1)",
                    "INSERT INTO t VALUES (-1, 1); CHECKPOINT",
                    "DELETE FROM t WHERE id = 12345")) {
                database.execute(change);
                assertReadsASmallPart(probe, change);
                database.assertSameInEngine("SELECT SUM(v), SUM(id), COUNT(*) FROM t");
            }

            Connection writer = database.connectToH2(";AUTOCOMMIT=OFF");
            Sql.execute(writer, "UPDATE t SET v = -5 WHERE id = 50000");
            assertReadsASmallPart(probe, "an uncommitted write");
            writer.commit();
            assertReadsASmallPart(probe, "its commit");
        }
    }

    private static void assertReadsASmallPart(StoreProbe probe, String change) {
        long rows = probe.refresh("T", 0, 1);
        assertTrue(rows > 0 && rows < SMALL_PART, rows + " rows were read after " + change);
        assertEquals(0, probe.refresh("T", 0, 1), "the second time after " + change);
    }
}
