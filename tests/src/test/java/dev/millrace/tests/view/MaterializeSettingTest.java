package dev.millrace.tests.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.optimize.Passes;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The setting {@code materialize}: its names, its rights, its switch and its costs. */
class MaterializeSettingTest {
    private static final String TOTAL = "SELECT SUM(x) FROM t";

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT,
            "CREATE TABLE t (id INT PRIMARY KEY, g INT, x INT) AS SELECT x, MOD(x, 3), x FROM SYSTEM_RANGE(1, 30)",
            "CREATE VIEW v AS SELECT g, SUM(x) s FROM t GROUP BY g",
            "CREATE SCHEMA s",
            "CREATE VIEW s.v AS SELECT x, SUM(g) s FROM public.t GROUP BY x",
            "CREATE VIEW \"a, \"\"b\" AS SELECT SUM(x) s FROM t",
            "CREATE VIEW dice AS SELECT id, RAND() r FROM t");

    MaterializeSettingTest() throws SQLException {}

    @Test
    void namesFollowTheRulesOfSql() throws SQLException {
        set("Public . V, v");
        Explained.assertReads(database, "v", TOTAL);
        set("\"a, \"\"b\"");
        Explained.assertReads(database, "\"a, \"\"b\"", TOTAL);
        set("\"v\"");
        Explained.assertReadsNone(database, TOTAL);
        set("s.v");
        Explained.assertReads(database, "v", "SELECT * FROM s.v");
        Explained.assertReadsNone(database, "SELECT * FROM v");
        set("");
        Explained.assertReadsNone(database, "SELECT * FROM s.v");
    }

    @Test
    void namesFollowTheLetterCaseOfTheDatabase() throws SQLException {
        String location = TestDatabase.newMemoryLocation() + ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE";
        try (TestDatabase lower = TestDatabase.at(location, EngineVariant.DEFAULT)) {
            lower.execute("CREATE TABLE t (x INT) AS VALUES 1, 2", "CREATE VIEW v AS SELECT SUM(x) s FROM t");
            Sql.execute(lower.millrace(), "SET MILLRACE materialize = 'PUBLIC.V'");
            lower.assertSameInEngine(TOTAL);
            assertTrue(Explained.answersWithoutTables(lower, lower, TOTAL));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"v w", "v,", ",", "a.b.c", "\"v", "v; DROP TABLE t", "1"})
    void malformedListIsRefusedAndTheOldOneStays(String names) throws SQLException {
        set("v");
        SQLException failure = assertThrows(SQLException.class, () -> set(names));
        assertEquals("90008", failure.getSQLState());
        Explained.assertReads(database, "v", TOTAL);
    }

    @ParameterizedTest
    @CsvSource({"missing, not a view", "t, not a view", "nowhere.v, not a view", "dice, RAND"})
    void unusableNameIsExplainedAndBreaksNothing(String name, String reason) throws SQLException {
        set(name + ", v");
        Explained.assertReads(database, "v", TOTAL);
        String plan = Explained.of(database.millrace(), TOTAL).text();
        assertTrue(
                plan.lines().anyMatch(line -> line.contains("materialize ignores " + name) && line.contains(reason)),
                plan);
    }

    @Test
    void rewriterIsListedAndCanBeSwitchedOff() throws SQLException {
        List<String> rewriters = Sql.firstColumn(database.millrace(), "SHOW MILLRACE REWRITERS");
        assertTrue(rewriters.containsAll(List.of("MaterializedViewRewriter", "ForeignKeyJoinElimination")));
        assertTrue(rewriters.indexOf("MaterializedViewRewriter") < rewriters.indexOf("CascadesOptimizer"));
        set("v");
        Sql.execute(database.millrace(), "SET MILLRACE disable = 'MaterializedViewRewriter'");
        Explained.assertReadsNone(database, TOTAL);
        Explained.assertReadsNone(database, "SELECT * FROM v");
    }

    @Test
    void answersStayTheSameWithAnyOtherRewriterSwitchedOff() throws SQLException {
        set("v");
        for (String name : Passes.names()) {
            Sql.execute(database.millrace(), "SET MILLRACE disable = '" + name + "'");
            database.assertSame("SELECT s FROM v WHERE g = 1");
            database.assertSame("SELECT g, SUM(x) FROM t WHERE g > 0 GROUP BY g");
            database.assertSame("SELECT g FROM t WHERE x > (SELECT MIN(s) / 10 FROM v WHERE v.g <> t.g)");
        }
    }

    @Test
    void userLearnsNothingThroughAViewOrTableWithoutTheRightToIt() throws SQLException {
        String asBob = ";USER=bob;PASSWORD=b";
        set("v");
        Explained.assertReads(database, "v", TOTAL);
        database.execute("CREATE USER bob PASSWORD 'b'", "GRANT SELECT ON v TO bob");
        ConnectionPair bob =
                new ConnectionPair(database.connectToH2(asBob), database.connect(asBob + ";millrace.materialize=v"));
        bob.assertSameFailure(TOTAL);
        assertTrue(Explained.answersWithoutTables(database, bob, "SELECT * FROM v"));

        database.execute("REVOKE SELECT ON v FROM bob", "GRANT SELECT ON t TO bob");
        bob.assertSameFailure("SELECT * FROM v");
        Explained.assertReadsNone(bob, TOTAL);
        assertFalse(Explained.answersWithoutTables(database, bob, TOTAL));
        String plan = Explained.of(bob.millrace(), TOTAL).text();
        assertTrue(plan.contains("ignores v: it is not a view that this user may read"), plan);
    }

    @Test
    void costChoosesTheViewWhereItWins() throws SQLException {
        database.execute(
                "CREATE TABLE big (id INT PRIMARY KEY, g INT, x INT)"
                        + " AS SELECT x, MOD(x, 10), x FROM SYSTEM_RANGE(1, 50000)",
                "CREATE VIEW totals AS SELECT g, SUM(x) s FROM big GROUP BY g",
                "CREATE VIEW pairs AS SELECT a.id, a.g, b.x FROM big a JOIN big b ON a.g = b.g");
        ConnectionPair auto = new ConnectionPair(
                database.h2(), database.connect(";millrace.mode=auto;millrace.materialize=totals,pairs"));
        Explained.assertReads(auto, "totals", "SELECT SUM(x) FROM big WHERE g < 5");
        // The view has 250 million rows, of which this needs 5,000.
        String selective = "SELECT SUM(b.x) FROM big a JOIN big b ON a.g = b.g WHERE a.id = 7";
        assertFalse(Explained.of(auto.millrace(), selective).reads("pairs"));
        auto.assertSame(selective);
    }

    private void set(String names) throws SQLException {
        Sql.execute(database.millrace(), "SET MILLRACE materialize = '" + names + "'");
    }
}
