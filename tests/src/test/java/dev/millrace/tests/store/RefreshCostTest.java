package dev.millrace.tests.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.executor.store.TableData;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What it takes to keep the store fresh, counted in rows read from H2, segments replaced and bytes allocated. */
class RefreshCostTest {
    private static final int ROWS = 60_000;

    /** The most that H2 puts into a leaf. */
    private static final int LEAF_ROWS = 48;

    private static final int[] COLUMNS = {0, 1, 2, 3, 4};
    private static final String TOTALS = "SELECT SUM(id), SUM(v), SUM(price), MAX(kind), MAX(name), COUNT(v) FROM t";

    @TempDir
    private Path directory;

    @ParameterizedTest(name = "on file: {0}")
    @ValueSource(booleans = {false, true})
    void workFollowsTheChangeAndNotTheTable(boolean onFile) throws SQLException {
        try (TestDatabase database = open(onFile)) {
            database.execute("CREATE TABLE other (id INT)");
            StoreProbe probe = new StoreProbe(database.h2(), database.engine().store());
            assertEquals(ROWS, probe.refresh("T", COLUMNS));
            for (String harmless : List.of("SELECT 1", "INSERT INTO other VALUES 1", "CHECKPOINT", "SET @x = 1")) {
                database.execute(harmless);
                assertEquals(0, probe.refresh("T", COLUMNS), harmless);
            }
            for (String change : List.of(
                    "UPDATE t SET v = 0 WHERE id = 30000",
                    "UPDATE t SET v = NULL, price = 1e15, kind = NULL WHERE id = 30002",
                    "INSERT INTO t (id, v) VALUES (700000, 1)",
                    "INSERT INTO t (id, v) VALUES (-1, 1); CHECKPOINT",
                    "DELETE FROM t WHERE id = 12346")) {
                database.execute(change);
                assertReadsALeafOrTwo(probe, change);
                database.assertSameInEngine(TOTALS);
            }
            Connection writer = database.connectToH2(";AUTOCOMMIT=OFF");
            Sql.execute(writer, "UPDATE t SET v = -5 WHERE id = 50000");
            assertReadsALeafOrTwo(probe, "an uncommitted write");
            writer.commit();
            assertReadsALeafOrTwo(probe, "its commit");
            assertScatteredCommitsAreCheap(database, probe);
        }
    }

    @Test
    void updateReplacesOneSegmentOfOneColumnAndVersionsShareTheRest() throws SQLException {
        try (TestDatabase database = open(false)) {
            MemoryBudget budget = database.engine().budget();
            StoreProbe probe = new StoreProbe(database.h2(), database.engine().store());
            List<TableData> versions = new ArrayList<>(List.of(probe.open("T", COLUMNS)));
            long oneVersion = budget.reserved();
            for (int update = 0; update < 16; update++) {
                database.execute("UPDATE t SET v = v + 1 WHERE id = " + (2 + 7000 * update));
                versions.add(probe.open("T", COLUMNS));
                assertEquals(1, segmentsThatDiffer(versions.get(update), versions.get(update + 1)));
            }
            long allVersions = budget.reserved();
            assertTrue(allVersions > oneVersion && allVersions < 1.5 * oneVersion, allVersions + " for " + oneVersion);
            Collections.shuffle(versions, new Random(1));
            versions.subList(1, versions.size()).forEach(TableData::close);
            assertEquals(oneVersion, budget.reserved());
            versions.get(0).close();
            assertEquals(0, budget.reserved());
        }
    }

    @Test
    void appendedRowsGetSegmentsOfTheirOwn() throws SQLException {
        try (TestDatabase database = open(false)) {
            StoreProbe probe = new StoreProbe(database.h2(), database.engine().store());
            probe.refresh("T", 0, 1);
            database.execute("INSERT INTO t (id, v) SELECT 1000000 + x, x FROM SYSTEM_RANGE(1, 25000)");
            try (TableData table = probe.open("T", 0, 1)) {
                assertTrue(probe.rowsRead() < ROWS, probe.rowsRead() + " rows were read");
                for (int segment = 0; segment < table.segmentCount(); segment++) {
                    assertTrue(table.rows(segment) <= ColumnStore.SEGMENT_ROWS + 1);
                }
            }
            database.assertSameInEngine("SELECT SUM(id), SUM(v), COUNT(*) FROM t");
        }
    }

    /** Encoding the touched segments anew would allocate several times the size of the columns. */
    private static void assertScatteredCommitsAreCheap(TestDatabase database, StoreProbe probe) throws SQLException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Random random = new Random(1);
        int commits = 30;
        for (int round = 0; round < 5; round++) {
            for (int commit = 0; commit < commits; commit++) {
                int id = 2 * random.nextInt(ROWS);
                database.execute(List.of(
                                "UPDATE t SET v = 7, kind = 'new' WHERE id = " + id,
                                "MERGE INTO t VALUES (" + (id + 1) + ", 3, 9.99, 'kind 1', 'inserted')",
                                "DELETE FROM t WHERE id = " + id)
                        .get(commit % 3));
            }
            database.execute(round % 2 == 0 ? "CHECKPOINT" : "SELECT 1");
            long before = threads.getCurrentThreadAllocatedBytes();
            long rows = probe.refresh("T", COLUMNS);
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            assertTrue(rows <= commits * LEAF_ROWS, rows + " rows were read");
            long size = database.engine().store().totalBytes();
            // The first round also loads classes.
            assertTrue(round == 0 || allocated < 2 * size, allocated + " bytes were allocated to patch " + size);
            database.assertSameInEngine(TOTALS);
        }
    }

    private static int segmentsThatDiffer(TableData first, TableData second) {
        int different = 0;
        for (int column : COLUMNS) {
            for (int segment = 0; segment < first.segmentCount(); segment++) {
                different += first.segment(column, segment) == second.segment(column, segment) ? 0 : 1;
            }
        }
        return different;
    }

    private static void assertReadsALeafOrTwo(StoreProbe probe, String change) {
        long rows = probe.refresh("T", COLUMNS);
        assertTrue(rows > 0 && rows <= 2 * LEAF_ROWS, rows + " rows were read after " + change);
        assertEquals(0, probe.refresh("T", COLUMNS), "the second time after " + change);
    }

    /** The keys are even, so that inserts can land between them. */
    private TestDatabase open(boolean onFile) throws SQLException {
        TestDatabase database = onFile
                ? TestDatabase.onFile(directory, EngineVariant.DEFAULT)
                : TestDatabase.inMemory(EngineVariant.DEFAULT);
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, price DECIMAL(18, 2), kind VARCHAR, name VARCHAR)",
                "INSERT INTO t SELECT 2 * x, MOD(x, 1000), MOD(x, 5000) * 0.01, 'kind ' || MOD(x, 9), 'name ' || x"
                        + " FROM SYSTEM_RANGE(1, " + ROWS + ")");
        return database;
    }
}
