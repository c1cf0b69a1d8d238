package dev.millrace.tests.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.executor.store.ColumnStore;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a kept view follows writes, and when it must not. */
class IncrementalViewTest {
    private static final String ALL = "SELECT * FROM v";
    private static final Refreshes FOLLOWED = new Refreshes(1, 0);
    private static final Refreshes COMPUTED = new Refreshes(0, 1);

    @AutoClose
    private final TestDatabase database = TestDatabase.at(
            TestDatabase.newMemoryLocation() + ";OPTIMIZE_REUSE_RESULTS=FALSE", EngineVariant.SMALL_PARALLEL);

    private final ConnectionPair reader = ConnectionPair.inOneSession(database.connect(";millrace.materialize=v"));

    IncrementalViewTest() throws SQLException {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, g INT, x NUMERIC(8, 2), y DOUBLE, r REAL, note CLOB)"
                        + " AS SELECT x, MOD(x, 3), x, x, x, 'note' FROM SYSTEM_RANGE(1, 20)",
                "CREATE TABLE d (g INT, z INT) AS VALUES (0, 0), (1, 1), (2, 2)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT g, x FROM t                                              | it does not aggregate
            SELECT g, COUNT(DISTINCT x) n FROM t GROUP BY g HAVING g > 0    | it has a DISTINCT aggregate
            SELECT g, MEDIAN(x) n FROM t GROUP BY g                         | it has an aggregate other than
            SELECT AVG(r) n FROM t                                          | a sum of REAL values
            SELECT SUM(MOD(x, 0.7)) n FROM t                                | the scale of a sum is not known
            SELECT MAX(COALESCE(x, 1)) n FROM t                             | equal values of a key, MIN or MAX
            SELECT COUNT(*) n FROM t LEFT JOIN d ON t.id = d.g              | it aggregates more than tables
            SELECT (SELECT SUM(z) FROM d WHERE d.g = t.g) n FROM t          | it aggregates more than tables
            SELECT COUNT(*) n FROM t JOIN d ON t.g < d.g                    | it has a join without an equality
            SELECT SUM(LENGTH(note)) n FROM t                               | it reads a large object
            SELECT g, SUM(x) n FROM t GROUP BY g HAVING COUNT(*) > 6        | it reads kept groups
            """)
    void explainSaysWhyAViewIsComputedAgain(String view, String reason) throws SQLException {
        assertEquals(COMPUTED, after(view, "DELETE FROM t WHERE id = 4"));
        String plan = Explained.of(reader.millrace(), ALL).text();
        assertTrue(plan.contains("Kept v [computed again after writes: " + reason), plan);
    }

    @Test
    void viewOverAViewFollowsWrites() throws SQLException {
        database.execute("CREATE VIEW large AS SELECT g, 2 * x twice FROM t WHERE x > 5");
        assertEquals(FOLLOWED, after("SELECT g, SUM(twice) s FROM large GROUP BY g", "UPDATE t SET x = x - 3"));
        String plan = Explained.of(reader.millrace(), ALL).text();
        assertTrue(plan.contains("Kept v [follows writes]"), plan);
    }

    @Test
    void eachAggregationOfAUnionFollowsWrites() throws SQLException {
        after(
                "SELECT g, SUM(id) s FROM t GROUP BY g UNION ALL SELECT -1, COUNT(*) FROM t",
                "DELETE FROM t WHERE g = 1");
        assertEquals(FOLLOWED, Refreshes.of(reader.millrace(), "GROUPS_OF_V"));
        assertEquals(FOLLOWED, Refreshes.of(reader.millrace(), "GROUPS_OF_V_2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT COUNT(*) n, SUM(x) s, AVG(x) a, MAX(x) m FROM t          | DELETE FROM t
            SELECT g, SUM(x) s, MIN(x) m FROM t GROUP BY g                  | DELETE FROM t WHERE g = 1
            SELECT g, SUM(x) s, AVG(x) a FROM t GROUP BY g                  | UPDATE t SET x = NULL WHERE g = 1
            SELECT SUM(CASE WHEN id = 7 THEN x ELSE 0 END) s FROM t         | DELETE FROM t WHERE id = 7
            SELECT SUM(y) s FROM t                                          | MERGE INTO t (id, y) VALUES (1, 1e300)
            SELECT MAX(x) m FROM t                                          | UPDATE t SET x = x + 1
            SELECT SUM(x) s FROM t                                          | UPDATE t SET y = 0
            """)
    void follows(String view, String write) throws SQLException {
        assertEquals(FOLLOWED, after(view, write));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT g, MAX(x) m FROM t GROUP BY g | DELETE FROM t WHERE id = 20
            SELECT SUM(y) s FROM t               | UPDATE t SET y = 'NaN' WHERE id = 1
            SELECT g, SUM(x) s FROM t GROUP BY g | INSERT INTO t (id, g) SELECT x, 1 FROM SYSTEM_RANGE(21, 5000)
            """)
    void computesAgain(String view, String write) throws SQLException {
        assertEquals(COMPUTED, after(view, write));
    }

    @Test
    void errorOnRowsThatNoSnapshotJoinsIsNoError() throws SQLException {
        // The new row of t meets the old one of d.
        String view = "SELECT SUM(100 / (t.id - d.z)) s FROM t JOIN d ON t.g = d.g AND d.g = 0";
        assertEquals(COMPUTED, after(view, "UPDATE d SET z = -1; INSERT INTO t (id, g) VALUES (0, 0)"));
    }

    @Test
    void errorOnANewRowIsThatOfH2() throws SQLException {
        define("SELECT SUM(100 / id) s FROM t");
        database.execute("INSERT INTO t (id) VALUES 0");
        assertEquals("22012", reader.assertSameFailure(ALL).getSQLState());
        database.execute("DELETE FROM t WHERE id < 2");
        reader.assertSameInEngine(ALL);
    }

    @Test
    void decimalsThatLackTheScaleOfTheirColumnAreNotFollowed() throws SQLException {
        define("SELECT g, SUM(x) s FROM t GROUP BY g");
        database.execute(
                "SET MODE Oracle", "INSERT INTO t (id, g, x) VALUES (30, 5, 1.5), (31, 5, 2.25)", "SET MODE Regular");
        reader.assertSameInEngine(ALL);
        database.execute("DELETE FROM t WHERE id = 31");
        reader.assertSameInEngine(ALL);
        assertEquals(new Refreshes(0, 2), Refreshes.of(reader.millrace(), "V"));
    }

    @Test
    void pagesAreTheSameWhetherTheViewHasFollowedWritesOrNot() throws SQLException {
        assertEquals(
                FOLLOWED,
                after(
                        "SELECT MOD(id, 11) k, COUNT(*) n FROM t GROUP BY MOD(id, 11) ORDER BY n",
                        "DELETE FROM t WHERE id IN (2, 13, 5); INSERT INTO t (id) VALUES -3, 22, -1"));
        List<String> pages = new ArrayList<>();
        for (int offset = 0; offset < 12; offset += 4) {
            String page = "SELECT k FROM v LIMIT 4 OFFSET " + offset;
            assertTrue(Explained.of(reader.millrace(), page).reads("v"));
            pages.addAll(Sql.firstColumn(reader.millrace(), page));
            database.engine().results().evict(Long.MAX_VALUE);
        }
        assertEquals(Sql.firstColumn(reader.millrace(), "SELECT k FROM v"), pages);
        assertEquals(12, Set.copyOf(pages).size());
    }

    @Test
    void earlierRowsCountInTheBudgetAndGoFirst() throws SQLException {
        ColumnStore store = database.engine().store();
        define("SELECT g, SUM(x) s FROM t GROUP BY g");
        assertEquals(store.totalBytes(), store.idleBytes());
        database.execute("UPDATE t SET x = 0 WHERE id = 1");
        database.assertSameInEngine("SELECT MIN(x) FROM t");
        long shared = store.totalBytes();
        assertTrue(store.idleBytes() > shared);

        store.evict(1);
        assertEquals(shared, store.idleBytes());
        reader.assertSameInEngine(ALL);
        assertEquals(COMPUTED, Refreshes.of(reader.millrace(), "V"));

        database.execute("UPDATE t SET x = 0 WHERE id = 2");
        reader.assertSameInEngine(ALL);
        assertEquals(new Refreshes(1, 1), Refreshes.of(reader.millrace(), "V"));
        assertEquals(store.totalBytes(), store.idleBytes());
        assertEquals(0, database.engine().budget().reserved());
    }

    @Test
    @Timeout(60)
    void commitsToALargeTableAreTracedBetweenReadings() throws Exception {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        database.execute("CREATE TABLE large (id INT PRIMARY KEY) AS SELECT x FROM SYSTEM_RANGE(1, 100100)");
        assertEquals(FOLLOWED, after("SELECT SUM(id) s FROM large", "DELETE FROM large WHERE id = 1"));
        database.execute("DELETE FROM large WHERE id IN (5, 70000)");
        while (storedRows() != 100_097) {
            Thread.sleep(5);
        }
        database.execute("DELETE FROM large WHERE id = 900");
        reader.assertSameInEngine(ALL);
        assertEquals(new Refreshes(2, 0), Refreshes.of(reader.millrace(), "V"));
    }

    private long storedRows() throws SQLException {
        try (Statement statement = reader.millrace().createStatement();
                ResultSet cache = statement.executeQuery("SHOW MILLRACE CACHE")) {
            assertTrue(cache.next());
            return cache.getLong("ROW_COUNT");
        }
    }

    private void define(String view) throws SQLException {
        database.execute("CREATE VIEW v AS " + view);
        Explained.assertReads(reader, "v", ALL);
    }

    private Refreshes after(String view, String write) throws SQLException {
        define(view);
        database.execute(write);
        reader.assertSameInEngine(ALL);
        return Refreshes.of(reader.millrace(), "V");
    }
}
