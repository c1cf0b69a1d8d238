package dev.millrace.tests.routing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.config.ConnectionRequest;
import dev.millrace.driver.jdbc.MillraceConnection;
import dev.millrace.driver.route.Engine;
import dev.millrace.driver.route.EngineOptions;
import dev.millrace.executor.memory.HeapGauge;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.planner.cost.Distortion;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Wrong estimates are corrected by measured times. The two routes differ so much here that no load can swap them. */
class LearningTest {
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, g INT) AS SELECT x, MOD(x, 1000) FROM SYSTEM_RANGE(1, 2500)";

    private static final String WIDE_TABLE =
            "CREATE TABLE w (id INT PRIMARY KEY, a INT, b INT, c INT, d INT, e INT, f INT)"
                    + " AS SELECT x, x, x, x, x, x, x FROM SYSTEM_RANGE(1, 150000)";
    private static final String WIDE_QUERY =
            "SELECT MAX(a), MAX(b), MAX(c), MAX(d), MAX(e), MAX(f) FROM w WHERE id <= 5000";

    private static final String FAR_SLOWER = "H2 was measured to be far slower than estimated";

    /** About what {@link #ALL_LOOKS_LARGE} makes of loading the wide table. */
    private static final double LOADING_MILLIS = 450;

    /** Just under three times what {@link #ALL_LOOKS_LARGE} makes of H2's run on that table. */
    private static final double FAR_SLOWER_MILLIS = 110;

    private static final Distortion ENGINE_LOOKS_SLOW = new Distortion() {
        @Override
        public double rowCount(double actual) {
            return 3;
        }
    };

    private static final Distortion H2_LOOKS_SLOW = new Distortion() {
        @Override
        public double rowCount(double actual) {
            return 1000 * actual;
        }

        @Override
        public double cost(double estimate) {
            return 0;
        }
    };

    /** So that no run in H2 is far slower than estimated. */
    private static final Distortion ALL_LOOKS_LARGE = new Distortion() {
        @Override
        public double rowCount(double actual) {
            return 20 * actual;
        }
    };

    @Test
    void queryThatH2RunsFarSlowerThanEstimatedMovesToTheEngine() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, TABLE);
                Connection auto = connect(database, ENGINE_LOOKS_SLOW)) {
            String sql = "SELECT COUNT(*) FROM t a JOIN t b ON a.g = b.g WHERE a.id < 300 + ?";
            explained(auto, sql).assertH2("estimated", "before any run");
            List<Routing> routings = run(database, auto, sql, 8, Routing::isEngine);
            routings.get(0).assertH2("estimated", "the first run");
            assertEquals(FAR_SLOWER, routings.get(routings.size() - 1).reason());
            assertEquals(routings.get(routings.size() - 1), explained(auto, sql));
        }
    }

    @Test
    void repeatedQueryPaysForLoadingItsColumns() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, WIDE_TABLE);
                Connection auto = connect(database, ALL_LOOKS_LARGE)) {
            DoubleSummaryStatistics millisInH2 = new DoubleSummaryStatistics();
            Sql.execute(auto, WIDE_QUERY);
            Routing.last(auto).assertH2("estimated", "the first run");
            // Loading is paid for in time, and a fast machine needs more runs for that.
            do {
                millisInH2.accept(lastExecutionMillis(auto));
                Sql.execute(auto, WIDE_QUERY + " -- run " + millisInH2.getCount());
            } while (millisInH2.getSum() < 10 * LOADING_MILLIS
                    && !Routing.last(auto).isEngine());
            Routing last = Routing.last(auto);
            last.assertEngine("after " + millisInH2);
            // A run that the machine has held up rightly teaches the other lesson first.
            boolean heldUp = millisInH2.getMax() > FAR_SLOWER_MILLIS;
            assertTrue(
                    last.reason().endsWith("paid for")
                            || (heldUp && last.reason().equals(FAR_SLOWER)),
                    last + " after " + millisInH2);
        }
    }

    @Test
    void pageOfAnOpenOrderKeepsItsRoute() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, TABLE);
                Connection auto = connect(database, ENGINE_LOOKS_SLOW)) {
            String page = "SELECT a.id FROM t a JOIN t b ON a.g = b.g WHERE a.id < 300 + ? LIMIT 5 OFFSET 700";
            run(database, auto, page, 6, routing -> false).forEach(routing -> routing.assertH2("estimated", page));
        }
    }

    @Test
    void pageTakesOneRouteOnAllConnectionsOnceItsTableHasOutgrownTriage() throws SQLException {
        try (TestDatabase database =
                        TestDatabase.inMemory(EngineVariant.DEFAULT, TABLE, "DELETE FROM t WHERE id > 1900");
                Connection early = connect(database, H2_LOOKS_SLOW);
                Connection late = connect(database, H2_LOOKS_SLOW)) {
            String page = "SELECT DISTINCT g FROM t LIMIT 5 OFFSET 5";
            // After a run in the engine, a plain statement of the shape is planned before triage sees it.
            Sql.execute(database.millrace(), page);
            Sql.execute(early, page);
            Routing.last(early).assertH2("cheap", "the small table");

            database.execute("INSERT INTO t SELECT x, 0 FROM SYSTEM_RANGE(1901, 2200)");
            for (Connection connection : List.of(late, early)) {
                Sql.execute(connection, page);
                Routing.last(connection).assertEngine("the grown table");
            }
        }
    }

    @Test
    void queryThatTheEngineLosesGoesBackToH2() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, TABLE);
                Connection auto = connect(database, H2_LOOKS_SLOW)) {
            String sql = "SELECT SUM(g) FROM t WHERE id > 2490 AND g + id > ?";
            List<Routing> routings =
                    run(database, auto, sql, 1100, routing -> routing.reason().contains("measured"));
            assertNotEquals("h2", routings.get(0).route());
            routings.get(routings.size() - 2).assertH2("tried", sql);
            routings.get(routings.size() - 1).assertH2("measured to be faster", sql);
            new ConnectionPair(database.h2(), auto).assertSame(sql, -1).assertH2("measured to be faster", sql);
            explained(auto, sql).assertH2("measured to be faster", "EXPLAIN");
        }
    }

    @Test
    void trialOfH2EndsWhenTheEngineWouldHave() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, TABLE);
                Connection auto = connect(database, Distortion.NONE);
                PreparedStatement endlessInH2 = auto.prepareStatement(
                        "SELECT COUNT(*) FROM t a JOIN t b ON a.g = b.g + 1 JOIN t c ON b.g = c.g + 1 WHERE a.id > -?")) {
            for (int run = 0; run < 70; run++) {
                endlessInH2.setInt(1, run);
                assertEquals(1, Sql.firstColumn(endlessInH2.executeQuery()).size());
                Routing.last(auto).assertEngine("run " + run);
            }
        }
    }

    private static Routing explained(Connection auto, String sql) throws SQLException {
        try (PreparedStatement explain = auto.prepareStatement("EXPLAIN MILLRACE FORMAT JSON " + sql)) {
            explain.setInt(1, 0);
            JsonPlan plan =
                    JsonPlan.parse(Sql.firstColumn(explain.executeQuery()).get(0));
            return new Routing(plan.text("route"), plan.text("reason"));
        }
    }

    private static double lastExecutionMillis(Connection millrace) throws SQLException {
        try (Statement statement = millrace.createStatement();
                ResultSet row = statement.executeQuery("SHOW MILLRACE LAST QUERY")) {
            assertTrue(row.next());
            return row.getDouble("EXECUTION_MS");
        }
    }

    /** Runs the query with a new value each time, until a routing passes the test. */
    private static List<Routing> run(
            TestDatabase database, Connection auto, String sql, int most, Predicate<Routing> until)
            throws SQLException {
        ConnectionPair pair = new ConnectionPair(database.h2(), auto);
        List<Routing> routings = new ArrayList<>();
        do {
            routings.add(pair.assertSame(sql, routings.size()));
        } while (routings.size() < most && !until.test(routings.get(routings.size() - 1)));
        return routings;
    }

    private static Connection connect(TestDatabase database, Distortion distortion) throws SQLException {
        Engine engine = new Engine(
                new MemoryBudget(64 << 20, HeapGauge::freeAfterLastCollection),
                EngineOptions.defaults().with(distortion));
        return MillraceConnection.open(
                ConnectionRequest.parse("jdbc:millrace:h2:" + database.location(), new Properties()), () -> engine);
    }
}
