package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Subqueries behind guards give H2's answers, and the engine's work follows the rows that reach them. */
class GuardedSubqueryTest {
    private static final int READINGS = 200;
    private static final int EVENTS = 1000;
    private static final int EVENTS_PER_SENSOR = 20;

    /** Conditions on a reading {@code r}. */
    private static final List<String> SUBQUERIES = List.of(
            "(SELECT AVG(level) FROM event) > r.id",
            "(SELECT level FROM event WHERE id = 7) > r.id",
            "EXISTS (SELECT 1 FROM event WHERE level = 5)",
            "r.sensor IN (SELECT level FROM event)",
            "r.id > ALL (SELECT level FROM event)",
            "(SELECT COUNT(*) FROM event e WHERE e.tag = r.tag) > 3",
            "(SELECT SUM(level) FROM event e WHERE e.sensor = r.sensor AND e.id > r.id) > 900",
            "(SELECT level FROM event e WHERE e.sensor = r.sensor ORDER BY id DESC LIMIT 1) > 40",
            "(SELECT level FROM event e WHERE e.id = r.id) > 40",
            "NOT EXISTS (SELECT 1 FROM event e WHERE e.sensor = r.sensor AND e.level > r.id)",
            "r.id NOT IN (SELECT level FROM event e WHERE e.sensor = r.sensor)",
            "r.id < ANY (SELECT level FROM event e WHERE e.tag = r.tag)");

    /** Only the readings without a value reach the condition. */
    private static final List<String> PLACES = List.of(
            "SELECT id, CASE WHEN val IS NULL THEN %s END FROM reading r",
            "SELECT id, COALESCE(val > 3, %s) FROM reading r",
            "SELECT id, val IS NULL AND %s FROM reading r",
            "SELECT id FROM reading r WHERE %s OR val >= 0",
            "SELECT id FROM reading r ORDER BY NVL2(val, FALSE, %s), id",
            "SELECT COUNT(*) FILTER (WHERE val >= 0 OR %s) FROM reading r",
            "SELECT r.id FROM reading r JOIN reading s ON s.id = r.id + 1 AND (r.val + s.id > 0 OR %s)",
            "SELECT id FROM (SELECT id, sensor, tag, MAX(val) val FROM reading GROUP BY id, sensor, tag) r"
                    + " WHERE CASE WHEN val >= 0 THEN TRUE ELSE %s END");

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT,
            "CREATE TABLE reading (id INT PRIMARY KEY, sensor INT, tag VARCHAR(9), val INT) AS SELECT x, MOD(x, 50),"
                    + " 't' || MOD(x, 50), MOD(x, 7) FROM SYSTEM_RANGE(1, " + READINGS + ")",
            "CREATE TABLE event (id INT PRIMARY KEY, sensor INT, tag VARCHAR(9), level INT) AS SELECT x, MOD(x, 50),"
                    + " 't' || MOD(x, 50), NULLIF(MOD(x * 7, 101), 0) FROM SYSTEM_RANGE(1, " + EVENTS + ")");

    GuardedSubqueryTest() throws SQLException {}

    static Stream<String> places() {
        return PLACES.stream();
    }

    @ParameterizedTest
    @MethodSource("places")
    void tableIsNeitherScannedNorLoadedUntilARowReachesTheSubquery(String place) throws SQLException {
        List<String> queries = SUBQUERIES.stream().map(place::formatted).toList();
        for (String sql : queries) {
            database.assertSameInEngine(sql);
            assertEquals(0, mostRows(analyze(sql), "Scan event"), sql);
        }
        assertEquals(EVENTS, new StoreProbe(database.h2(), database.engine().store()).refresh("EVENT", 3));

        database.execute(
                "UPDATE reading SET val = NULL WHERE id IN (3, 53, 120, 199)",
                "UPDATE reading SET sensor = NULL, tag = NULL WHERE id IN (120, 121)");
        for (String sql : queries) {
            database.assertSameInEngine(sql);
        }
        assertEquals(EVENTS, mostRows(analyze(queries.get(0)), "Scan event"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT COUNT(*) FROM event e WHERE e.tag = r.tag",
                "SELECT AVG(level) FROM event e WHERE e.sensor = r.sensor AND e.id > r.id",
                "SELECT level FROM event e WHERE e.tag = r.tag ORDER BY id DESC LIMIT 1"
            })
    void onlyTheKeysOfReachingRowsAreJoinedAndAggregated(String subquery) throws SQLException {
        database.execute("UPDATE reading SET val = NULL WHERE id IN (3, 4)");
        String sql = "SELECT id, COALESCE(val, (" + subquery + ")) FROM reading r";
        database.assertSameInEngine(sql);
        JsonPlan plan = analyze(sql);
        assertEquals(2, mostRows(plan, "Aggregate"));
        double pairs = mostRows(plan, "Join inner");
        assertTrue(pairs > 0 && pairs <= 2 * EVENTS_PER_SENSOR, plan::toString);

        Sql.execute(database.millrace(), "SET MILLRACE disable = 'GuardSubqueries'");
        assertTrue(mostRows(analyze(sql), "Aggregate") >= EVENTS / EVENTS_PER_SENSOR);
    }

    @Test
    void laterSubqueryIsSparedWhereAnEarlierOneAnswers() throws SQLException {
        String sql = """
                SELECT id, COALESCE((SELECT MAX(s.val) FROM reading s WHERE s.sensor = r.sensor),
                    (SELECT MAX(level) FROM event e WHERE e.sensor = r.sensor)) FROM reading r""";
        database.assertSameInEngine(sql);
        assertEquals(0, mostRows(analyze(sql), "Scan event"));
        database.execute("UPDATE reading SET val = NULL WHERE sensor = 9");
        database.assertSameInEngine(sql);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id > (SELECT AVG(level) FROM event)", "NOT EXISTS (SELECT 1 FROM event WHERE level = 5)"})
    void conjunctThatKeepsNothingSparesAnUncorrelatedSubquery(String condition) throws SQLException {
        String sql = "SELECT id FROM reading WHERE val = 99 AND " + condition;
        database.assertSameInEngine(sql);
        assertEquals(0, mostRows(analyze(sql), "Scan event"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT SUM(1 / (level - level)) FROM event",
                "SELECT SUM(1 / (e.sensor - 9)) FROM event e WHERE e.tag = r.tag",
                "SELECT level FROM event e WHERE e.sensor = r.sensor"
            })
    void subqueryFailsOnlyIfARowReachesIt(String subquery) throws SQLException {
        String sql = "SELECT id, COALESCE(val, (" + subquery + ")) FROM reading r";
        database.assertSameInEngine(sql);
        database.execute("UPDATE reading SET val = NULL WHERE id = 9");
        database.assertSameFailure(sql);
    }

    private JsonPlan analyze(String sql) throws SQLException {
        return JsonPlan.of(database.millrace(), "ANALYZE", sql);
    }

    /** The most rows that came from one of the operators whose line starts so. The plan must have such an operator. */
    private static double mostRows(JsonPlan plan, String start) {
        return plan.operators().stream()
                .filter(operator -> operator.line().startsWith(start))
                .mapToDouble(operator -> operator.has("actual.rows") ? operator.number("actual.rows") : 0)
                .max()
                .orElseThrow(() -> new AssertionError("no " + start + " in " + plan));
    }
}
