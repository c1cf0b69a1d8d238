package dev.millrace.tests.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.config.ConnectionRequest;
import dev.millrace.driver.jdbc.MillraceConnection;
import dev.millrace.driver.monitor.MillraceMXBean;
import dev.millrace.driver.policy.Dispatcher;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Policies;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What operators see: SHOW MILLRACE QUERIES, the log and the JMX bean. None of them has a value or a password. */
class MonitoringTest {
    private static final String SECRET = "s3cret";

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT,
            "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR) AS SELECT x, 's' || x FROM SYSTEM_RANGE(1, 100)",
            "CREATE USER bob PASSWORD 'b'",
            "GRANT SELECT ON t TO bob");

    MonitoringTest() throws SQLException {}

    private interface Work {
        void run() throws SQLException;
    }

    @Test
    void queriesAreShownByShapeSlowestFirst() throws SQLException {
        Connection auto = database.connect(";millrace.mode=auto");
        for (int id = 0; id < 3; id++) {
            Sql.execute(auto, "SELECT s FROM t\nWHERE id = " + id + " /* " + SECRET + " */ AND s <> '" + SECRET + "'");
        }
        Sql.execute(database.millrace(), "SELECT MAX(s) FROM t", "ALTER USER bob SET PASSWORD '" + SECRET + "'");
        Map<String, String> shown = new HashMap<>();
        double previous = Double.MAX_VALUE;
        try (ResultSet row = auto.createStatement().executeQuery("show millrace queries;")) {
            while (row.next()) {
                shown.put(row.getString("QUERY"), row.getLong("CALLS") + " " + row.getString("ROUTE"));
                assertTrue(row.getDouble("TOTAL_MS") <= previous);
                previous = row.getDouble("TOTAL_MS");
                assertEquals(previous / row.getLong("CALLS"), row.getDouble("MEAN_MS"));
            }
        }
        assertEquals(
                Map.of("SELECT s FROM t WHERE id = ? AND s <> ?", "3 h2", "SELECT MAX(s) FROM t", "1 engine"), shown);
    }

    @Test
    void onlyAnAdminSeesOtherUsersQueriesAndNobodyThoseOfOtherDatabases() throws SQLException {
        Connection bob = database.connect(";USER=bob;PASSWORD=b");
        Sql.execute(bob, "SELECT MIN(id) FROM t");
        Sql.execute(database.millrace(), "SELECT MAX(id) FROM t");
        assertEquals(List.of("SELECT MIN(id) FROM t"), shapes(bob));
        assertEquals(2, shapes(database.millrace()).size());

        database.execute("ALTER USER bob ADMIN TRUE");
        assertEquals(2, shapes(bob).size());
        database.execute("ALTER USER bob ADMIN FALSE");
        assertEquals(1, shapes(bob).size());

        database.execute("DROP USER bob", "CREATE USER bob PASSWORD 'new'");
        assertEquals(List.of(), shapes(database.connect(";USER=bob;PASSWORD=new")));
        try (TestDatabase other = TestDatabase.inMemory(EngineVariant.DEFAULT)) {
            assertEquals(List.of(), shapes(other.millrace()));
        }
    }

    @Test
    void slowQueryIsLoggedOnRequestAndWithoutItsValues() throws SQLException {
        AtomicLong clock = new AtomicLong();
        Connection timed =
                database.connect("", new Dispatcher(Policies::byEstimates, () -> clock.addAndGet(30_000_000)));
        String slow = "SELECT ABS(30), '" + SECRET + "' FROM t WHERE id = 1 AND s <> ?";
        assertEquals("", logged(() -> Answer.of(timed, slow, SECRET)));

        Sql.execute(timed, "SET MILLRACE slow_query_ms = 20");
        String log = logged(() -> Answer.of(timed, slow, SECRET));
        assertTrue(log.contains("WARN dev.millrace.slow"), log);
        assertTrue(log.contains("route h2"), log);
        assertTrue(log.strip().endsWith("SELECT ABS(?), ? FROM t WHERE id = ? AND s <> ?"), log);
    }

    @Test
    void quoteInABracketedNameExposesNoLiteral() throws SQLException {
        Sql.execute(
                database.millrace(),
                "SET MODE MSSQLServer",
                "SELECT s AS [it's] FROM t WHERE s = '" + SECRET + "'",
                "SELECT id AS [5\" disk] FROM t WHERE s = '" + SECRET + "' OR \"ID\" = 1",
                "SELECT [S] FROM t WHERE s = ']'");
        assertEquals(
                Set.of("SELECT s AS [it...", "SELECT id AS [?...", "SELECT [S] FROM t WHERE s = ?"),
                Set.copyOf(shapes(database.millrace())));
    }

    @Test
    void faultIsLoggedWithoutItsMessage() throws SQLException {
        Connection faulty = MillraceConnection.open(
                ConnectionRequest.parse(
                        "jdbc:millrace:h2:" + database.location() + ";millrace.mode=engine", new Properties()),
                Policies.BY_ESTIMATES,
                () -> {
                    throw new IllegalStateException(SECRET, new NumberFormatException(SECRET));
                });
        try (faulty) {
            String log = logged(() -> assertEquals(List.of("100"), Sql.firstColumn(faulty, "SELECT MAX(id) FROM t")));
            assertTrue(log.contains("NumberFormatException"), log);
            assertFalse(log.contains(SECRET), log);
        }
    }

    @Test
    void beanCountsRoutesAndReasons() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("dev.millrace:type=Millrace");
        try (Connection shared =
                DriverManager.getConnection("jdbc:millrace:h2:" + database.location() + ";millrace.mode=engine")) {
            Sql.execute(shared, "SELECT MIN(s) FROM t");
            for (int wait = 0; wait < 3000 && !server.isRegistered(name); wait++) {
                Thread.sleep(10);
            }
            MillraceMXBean bean = JMX.newMXBeanProxy(server, name, MillraceMXBean.class);
            String reason = "not supported by the engine: the function RAND";
            long inEngine = bean.getQueriesInEngine();
            long inH2 = bean.getQueriesInH2();
            long forRand = bean.getFallbacks().getOrDefault(reason, 0L);

            Sql.execute(shared, "SELECT MAX(s) FROM t", "SELECT RAND() FROM t", "SELECT RAND() FROM t");
            assertEquals(inEngine + 1, bean.getQueriesInEngine());
            assertEquals(inH2 + 2, bean.getQueriesInH2());
            assertEquals(forRand + 2, bean.getFallbacks().get(reason));
            assertTrue(bean.getStoreBytes() > 0 && bean.getStoreBytes() < bean.getBudgetBytes());
        }
    }

    private static List<String> shapes(Connection connection) throws SQLException {
        return Sql.firstColumn(connection, "SHOW MILLRACE QUERIES");
    }

    /** The tests' logging back end writes to the standard error stream. */
    private static String logged(Work work) throws SQLException {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            work.run();
        } finally {
            System.setErr(original);
        }
        return log.toString(UTF_8);
    }
}
