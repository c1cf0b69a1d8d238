package dev.millrace.tests.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.executor.store.TableData;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries and the column store under the setting {@code memory}. */
class BudgetTest {
    private static final int ROWS = 10_000;

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.SMALL_PARALLEL,
            "CREATE TABLE t (id INT PRIMARY KEY, a BIGINT, b BIGINT, s VARCHAR) AS SELECT"
                    + " x, x * 99999999977, x * -77777777731, 'name ' || x FROM SYSTEM_RANGE(1, " + ROWS + ")");

    private final MemoryBudget budget = database.engine().budget();
    private final ColumnStore store = database.engine().store();
    private final StoreProbe probe = new StoreProbe(database.h2(), store);

    BudgetTest() throws SQLException {}

    /** Growing budgets move the refusal from the load through each operator, until there is none. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT s, COUNT(DISTINCT a), SUM(b) FROM t GROUP BY s",
                "SELECT x.s, y.a FROM t x LEFT JOIN t y ON x.id + 1 = y.id",
                "SELECT s, b FROM t ORDER BY s DESC",
                "WITH x AS (SELECT DISTINCT s FROM t) SELECT s FROM x UNION SELECT s || '!' FROM x",
            })
    void refusalSendsTheQueryToH2AndLeavesNothingReserved(String sql) throws SQLException {
        Sql.execute(database.millrace(), "SET MILLRACE memory = '1k'");
        Routing routing = database.assertSame(sql);
        assertEquals("h2", routing.route());
        for (long kilobytes = 128; !routing.isEngine(); kilobytes *= 2) {
            routing.assertH2("the setting 'memory'", sql);
            assertEquals(0, budget.reserved());
            assertTrue(store.totalBytes() <= budget.limit(), store.totalBytes() + " bytes are kept");
            Sql.execute(database.millrace(), "SET MILLRACE memory = '" + kilobytes + "k'");
            routing = database.assertSame(sql);
        }
        assertEquals(0, budget.reserved());
    }

    /** On file, nothing else holds the strings, so a load that went on would fill the heap. */
    @Test
    void dictionaryCountsWhileItIsLoaded() throws SQLException {
        database.execute("UPDATE t SET s = REPEAT('x', 400) || id / 8");
        budget.setLimit(300 << 10);
        assertThrows(MemoryRefusedException.class, () -> probe.refresh("T", 3));
        assertTrue(probe.rowsRead() < ROWS / 2, probe.rowsRead() + " rows were read");
    }

    @Test
    void longValuesOnFileCountBeforeTheirSegmentIsComplete(@TempDir Path directory) throws SQLException {
        try (TestDatabase onFile = TestDatabase.onFile(directory, EngineVariant.DEFAULT)) {
            onFile.execute("CREATE TABLE d (body VARCHAR) AS SELECT REPEAT('x', 4000) FROM SYSTEM_RANGE(1, 1000)");
            // The values are all equal, so the column would fit. Its load is refused, and it is read in pieces.
            onFile.engine().budget().setLimit(2 << 20);
            onFile.assertSameInEngine("SELECT SUM(LENGTH(body)) FROM d");
            assertEquals(0, onFile.engine().store().totalBytes());
        }
    }

    @Test
    void longComputedValuesCount() throws SQLException {
        budget.setLimit(2 << 20);
        database.assertSameInEngine("SELECT SUM(LENGTH(REPEAT('x', 5) || id)) FROM t WHERE id < 500");
        database.assertSameInH2(
                "SELECT SUM(LENGTH(REPEAT('x', 50000) || id)) FROM t WHERE id < 500", "the setting 'memory'");
    }

    @Test
    void failedQueryLeavesNothingReserved() throws SQLException {
        database.assertSameFailure("SELECT s, SUM(a / (id - 9000)) FROM t GROUP BY s");
        assertEquals(0, budget.reserved());
    }

    @Test
    void leastRecentlyUsedColumnIsEvictedFirst() throws SQLException {
        probe.refresh("T", 1);
        probe.refresh("T", 2);
        assertEquals(0, probe.refresh("T", 1));
        budget.setLimit(store.totalBytes() - 1);
        assertEquals(0, probe.refresh("T", 1));
        budget.setLimit(Long.MAX_VALUE);
        assertEquals(ROWS, probe.refresh("T", 2));
    }

    @Test
    void evictedColumnComesBackWithTheChangesItMissed() throws SQLException {
        probe.refresh("T", 2);
        probe.refresh("T", 1);
        budget.setLimit(store.totalBytes() - 1);
        budget.setLimit(Long.MAX_VALUE);
        database.execute("DELETE FROM t WHERE MOD(id, 1000) = 7", "UPDATE t SET b = 1 WHERE id = 5000");
        database.assertSameInEngine("SELECT a, b FROM t");
    }

    @Test
    void columnInUseIsNotEvicted() {
        probe.refresh("T", 1);
        long oneColumn = store.totalBytes();
        probe.refresh("T", 2);
        try (TableData inUse = probe.open("T", 1)) {
            budget.setLimit(0);
            assertEquals(oneColumn, store.totalBytes());
            assertEquals(oneColumn, budget.reserved());
            assertTrue(inUse.segmentCount() > 1);
        }
        budget.setLimit(0);
        assertEquals(0, store.totalBytes());
    }

    @Test
    void columnsOfADroppedTableAreReleased() throws SQLException {
        database.assertSameInEngine("SELECT MAX(s) FROM t");
        assertTrue(store.totalBytes() > 0);
        database.execute("DROP TABLE t");
        database.millrace().close();
        assertEquals(0, store.totalBytes());
    }
}
