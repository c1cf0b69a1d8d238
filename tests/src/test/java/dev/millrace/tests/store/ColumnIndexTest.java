package dev.millrace.tests.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The indexes that selective joins earn for stored columns. */
class ColumnIndexTest {
    private static final String JOIN = "SELECT /*+ HASH_JOIN(p) */ b.id, b.k FROM big b JOIN pick p ON p.k = b.k";
    private static final int RUNS = 6;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            INT; MOD(x * 37, 700)
            INT; x / 3 - 500
            INT; CASE WHEN MOD(x, 5) > 0 THEN x END
            BIGINT; (MOD(x * 37, 2000) - 1000) * 9000000000000000
            DATE; DATEADD(DAY, MOD(x * 11, 900), DATE '2020-01-01')
            """)
    void repeatedJoinStopsScanningAndKeepsItsOrder(String type, String value) throws SQLException {
        try (TestDatabase database = open(type, value)) {
            List<String> scanned = Sql.firstColumn(database.millrace(), JOIN);
            assertFalse(usesIndex(database));
            long plainBytes = database.engine().store().totalBytes();
            repeat(database);
            assertTrue(usesIndex(database));
            assertEquals(scanned, Sql.firstColumn(database.millrace(), JOIN));
            assertTrue(database.engine().store().totalBytes() > plainBytes);
            assertEquals(0, database.engine().budget().reserved());
        }
    }

    @Test
    void writeToTheColumnRetiresItsIndex() throws SQLException {
        try (TestDatabase database = open("INT", "MOD(x * 37, 700)")) {
            repeat(database);
            database.execute("UPDATE big SET v = v + 1 WHERE id = 7");
            database.assertSameInEngine(JOIN);
            for (String write : List.of(
                    "UPDATE big SET k = (SELECT MAX(k) FROM pick) WHERE id = 9",
                    "DELETE FROM big WHERE id BETWEEN 300 AND 900",
                    "INSERT INTO big SELECT -id, k, 0 FROM big WHERE id < 50")) {
                database.execute(write);
                assertFalse(usesIndex(database), write);
                repeat(database);
                assertTrue(usesIndex(database), write);
            }
        }
    }

    @Test
    void frequentKeyIsScannedFor() throws SQLException {
        try (TestDatabase database = open("INT", "CASE WHEN MOD(x, 2) = 0 THEN 1500 ELSE x END")) {
            repeat(database);
            assertFalse(usesIndex(database));
        }
    }

    private static TestDatabase open(String type, String value) throws SQLException {
        return TestDatabase.inMemory(
                EngineVariant.SMALL_PARALLEL,
                "CREATE TABLE big (id INT PRIMARY KEY, k " + type + ", v INT) AS SELECT x, " + value
                        + ", 0 FROM SYSTEM_RANGE(1, 3000)",
                "CREATE TABLE pick AS SELECT k FROM big WHERE id IN (1, 2, 2, 64, 256, 257, 1500, 2999, 3000)",
                "INSERT INTO pick SELECT MIN(k) FROM pick UNION ALL SELECT NULL");
    }

    private static void repeat(TestDatabase database) throws SQLException {
        for (int run = 0; run < RUNS; run++) {
            database.assertSameInEngine(JOIN);
        }
    }

    private static boolean usesIndex(TestDatabase database) throws SQLException {
        return JsonPlan.of(database.millrace(), "ANALYZE", JOIN)
                .operator("Scan big")
                .has("actual.rowsSkippedByIndex");
    }
}
