package dev.millrace.tests.plans;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.H2Costs;
import dev.millrace.planner.plan.Plan;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The estimates of H2's time, against the rows that H2 says it has read and against each other. */
class H2CostsTest {
    private static final Pattern SCAN_COUNT = Pattern.compile("scanCount: (\\d+)");
    /** The estimated nanoseconds for a row that H2 reads lie between these, if the rows are estimated well. */
    private static final double LEAST_PER_ROW = 100;

    private static final double MOST_PER_ROW = 2_500;

    @AutoClose
    private static TestDatabase database;

    @BeforeAll
    static void open() throws SQLException {
        database = TestDatabase.inMemory(
                EngineVariant.DEFAULT,
                "CREATE TABLE item (id INT PRIMARY KEY, state INT, owner INT, price INT, code INT NOT NULL, note INT)"
                        + " AS SELECT x, MOD(x, 4), MOD(x, 1000), MOD(x * 37, 19997), x, NULLIF(MOD(x, 101), 0)"
                        + " FROM SYSTEM_RANGE(1, 20000)",
                "CREATE INDEX ON item (state)",
                "CREATE INDEX ON item (owner)",
                "CREATE INDEX ON item (price)",
                "CREATE TABLE owner (id INT PRIMARY KEY, grade INT) AS SELECT x, MOD(x, 10) FROM SYSTEM_RANGE(0, 999)",
                "CREATE TABLE visit (owner INT) AS SELECT CASEWHEN(MOD(x, 40) = 0, 0, MOD(x, 997))"
                        + " FROM SYSTEM_RANGE(1, 2000)",
                "CREATE INDEX ON visit (owner)",
                "ANALYZE");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT DISTINCT state FROM item",
                "SELECT DISTINCT state FROM item ORDER BY state DESC",
                "SELECT DISTINCT state FROM item LIMIT 100",
                "SELECT MIN(price), MAX(owner) FROM item",
                "SELECT COUNT(*), COUNT(code) FROM item",
                "SELECT id FROM item ORDER BY price DESC LIMIT 10",
                "SELECT id FROM item ORDER BY price, note LIMIT 10",
                "SELECT DISTINCT price, note FROM item ORDER BY price LIMIT 10"
            })
    void indexSparesTheScan(String sql) {
        assertTrue(cost(sql) < scan() / 5, () -> cost(sql) + " against " + scan());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT state FROM item GROUP BY state",
                "SELECT DISTINCT state FROM item WHERE note > 5",
                "SELECT DISTINCT price FROM item",
                "SELECT DISTINCT note FROM item",
                "SELECT MIN(price), MAX(note) FROM item",
                "SELECT COUNT(note) FROM item",
                "SELECT id FROM item ORDER BY state, note LIMIT 10",
                "SELECT id FROM item ORDER BY price NULLS LAST LIMIT 10",
                "SELECT DISTINCT code, note FROM item ORDER BY code LIMIT 10"
            })
    void indexDoesNotHelp(String sql) throws SQLException {
        assertTrue(rowsRead(sql) >= 5000, sql);
        assertTrue(cost(sql) > scan() / 2, () -> cost(sql) + " against " + scan());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT COUNT(*) FROM owner o LEFT JOIN item a ON a.owner = o.id LEFT JOIN item b ON b.owner = o.id"
                        + " WHERE o.grade = 1 AND a.price < 50 AND b.price = 222",
                "SELECT COUNT(*) FROM owner o, item a, item b, item c WHERE o.id < 10 AND a.owner = o.id"
                        + " AND b.owner = o.id AND b.owner = a.owner AND c.owner = o.id AND c.owner = a.owner"
                        + " AND c.owner = b.owner",
                "SELECT COUNT(*) FROM item a, item b, item c WHERE a.owner = 7 AND b.owner = 7 AND a.owner = b.owner"
                        + " AND c.owner = b.owner",
                "SELECT COUNT(*) FROM visit a JOIN visit b ON b.owner = a.owner JOIN visit c ON c.owner = b.owner"
            })
    void joinCostsWhatItsLoopsRead(String sql) throws SQLException {
        double perRow = cost(sql) / rowsRead(sql);
        assertTrue(perRow > LEAST_PER_ROW && perRow < MOST_PER_ROW, perRow + " ns a row");
    }

    /** One row in 101 has no note. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT COALESCE(note, %s) FROM item i",
                "SELECT SUM(CASE WHEN note IS NULL THEN %s ELSE 0 END) FROM item i",
                "SELECT id FROM item i WHERE 5 < %s OR note > 0",
                "SELECT id FROM item i ORDER BY note IS NULL AND 5 < %s"
            })
    void correlatedSubqueryCostsForTheRowsThatReachIt(String place) {
        String subquery = "(SELECT SUM(grade) FROM owner o WHERE o.grade < i.price)";
        double forAllRows = cost("SELECT " + subquery + " FROM item i");
        assertEquals(0.01, cost(place.formatted(subquery)) / forAllRows, 0.008);
    }

    @Test
    void guardOutsideADerivedTableSavesH2Nothing() {
        String derived = "(SELECT note, (SELECT SUM(grade) FROM owner o WHERE o.grade < i.price) total FROM item i)";
        assertEquals(1, cost("SELECT COALESCE(note, total) FROM " + derived) / cost("SELECT * FROM " + derived), 0.05);
    }

    @Test
    void uncorrelatedSubqueryCostsOnlyIfARowIsLikelyToReachIt() {
        String sql = "SELECT CASE WHEN note > %d THEN (SELECT SUM(price) FROM item) END FROM item WHERE id < 10";
        assertTrue(cost(sql.formatted(0)) > scan() / 2);
        assertTrue(cost(sql.formatted(500)) < scan() / 20);
    }

    @Test
    void enginesCostFollowsTheRowsThatReachASubquery() {
        String sql = "SELECT COALESCE(note, (SELECT SUM(price) FROM item o WHERE o.state = i.state AND o.id < i.id))"
                + " FROM item i";
        assertTrue(engineCost(sql, Set.of()) < engineCost(sql, Set.of("GuardSubqueries")) / 20);
    }

    private static double scan() {
        return cost("SELECT SUM(note) FROM item");
    }

    private static double cost(String sql) {
        return Trace.withBound(database, sql, Set.of(), (context, joinOrders) -> {
            Plan root = context.query().root();
            return new H2Costs(root, new Estimator(context.statistics()), joinOrders).of(root);
        });
    }

    private static double engineCost(String sql, Set<String> disabled) {
        return Trace.of(database, sql, true, disabled).decision().cost().orElseThrow();
    }

    private static double rowsRead(String sql) throws SQLException {
        return SCAN_COUNT
                .matcher(
                        Sql.firstColumn(database.h2(), "EXPLAIN ANALYZE " + sql).get(0))
                .results()
                .mapToDouble(count -> Double.parseDouble(count.group(1)))
                .sum();
    }
}
