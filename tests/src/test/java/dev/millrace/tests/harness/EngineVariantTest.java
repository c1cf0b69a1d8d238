package dev.millrace.tests.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The variants reach the code that they are named for, even on a handful of rows. */
class EngineVariantTest {
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, g INT) AS SELECT x, MOD(x, 2) FROM SYSTEM_RANGE(1, 5)";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM t",
                "SELECT SUM(id) FROM t",
                "SELECT g, SUM(id) FROM t GROUP BY g",
                "SELECT g, COUNT(DISTINCT id), SUM(id) FROM t GROUP BY g",
                "SELECT id FROM t ORDER BY g, id",
                "SELECT id FROM t ORDER BY g, id LIMIT 2",
                "SELECT a.id, b.id FROM t a JOIN t b ON a.g = b.g",
                "SELECT id, RANK() OVER (PARTITION BY g ORDER BY id) FROM t"
            })
    void everyExecutionOfTheParallelVariantMergesRuns(String sql) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_PARALLEL, TABLE)) {
            for (int execution = 0; execution < 2; execution++) {
                database.assertSameInEngine(sql);
                database.assertRunsWereMerged();
            }
        }
    }

    @Test
    void serialVariantMergesNothing() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_SERIAL, TABLE)) {
            database.assertSameInEngine("SELECT g, SUM(id) FROM t GROUP BY g");
            assertEquals(0, database.takeMerges());
        }
    }

    @Test
    void resultsAreReusedOnlyOnRequest() throws SQLException {
        try (TestDatabase database = TestDatabase.reusingResults(EngineVariant.TINY_PARALLEL, TABLE)) {
            database.assertSameInEngine("SELECT SUM(id) FROM t");
            assertTrue(database.takeMerges() > 0);
            database.assertSameInEngine("SELECT SUM(id) FROM t");
            assertEquals(0, database.takeMerges());
        }
    }
}
