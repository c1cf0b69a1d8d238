package dev.millrace.tests.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.driver.engine.Lifecycle;
import dev.millrace.driver.policy.Contender;
import dev.millrace.driver.policy.Step;
import dev.millrace.planner.type.Reason;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Policies;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The columns for want of which H2 has run a query are loaded on an idle core, as are those that a user names. */
@Timeout(60)
class BackgroundLoadTest {
    private static final String QUERY = "SELECT SUM(a) FROM t";

    @AutoClose
    private TestDatabase database;

    private Connection waiting;

    @BeforeEach
    void open(@TempDir Path directory) throws SQLException {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        database = TestDatabase.onFile(directory, EngineVariant.SMALL_PARALLEL);
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT) AS SELECT x, x, 1 FROM SYSTEM_RANGE(1, 8000)",
                "CHECKPOINT");
        waiting = database.connect(
                "",
                Policies.scripted(
                        Step.makePlan(Contender.ENGINE_PLAN, Step.NO_DEADLINE),
                        Step.inH2(Step.NO_DEADLINE, new Reason(ReasonCode.LOADING_NOT_PAID, "not paid"))));
    }

    @Test
    void loadsCommittedRowsWithoutASession() throws Exception {
        Connection writer = database.connectToH2("");
        writer.setAutoCommit(false);
        Sql.execute(writer, "UPDATE t SET a = 0 WHERE MOD(id, 1000) = 0");
        String sessions = "SELECT COUNT(*) FROM INFORMATION_SCHEMA.SESSIONS";
        Object before = Sql.firstColumn(database.h2(), sessions);

        new ConnectionPair(database.h2(), waiting).assertSameInH2(QUERY, "not paid");
        while (database.engine().store().totalBytes() == 0 || isLoading(waiting)) {
            assertEquals(before, Sql.firstColumn(database.h2(), sessions));
            Thread.sleep(5);
        }
        assertEquals(0, new StoreProbe(database.h2(), database.engine().store()).refresh("T", 1));
        database.assertSameInEngine(QUERY);
        writer.commit();
        database.assertSameInEngine(QUERY);
    }

    @Test
    void preloadTakesTablesAndColumnsThatTheUserMayRead() throws Exception {
        database.execute(
                "CREATE SCHEMA s",
                "CREATE TABLE s.u (n INT, body CLOB) AS VALUES (1, 'text')",
                "CREATE TABLE s.v (m INT, n INT) AS VALUES (1, 2)",
                "CREATE TABLE secret (n INT) AS VALUES 1",
                "CREATE USER guest PASSWORD 'guest'",
                "GRANT SELECT ON t, s.u, s.v TO guest");
        Connection guest =
                database.connect(";USER=guest;PASSWORD=guest;millrace.preload=t.a, S.u, s.v.n, secret, none");
        assertEquals(List.of("T.A", "U.N", "V.N"), onceLoaded(guest));
        assertEquals(0, new StoreProbe(database.h2(), database.engine().store()).refresh("T", 1));

        Sql.execute(database.millrace(), "SET MILLRACE preload = '*'");
        assertEquals(List.of("SECRET.N", "T.ID", "T.A", "T.B", "U.N", "V.M", "V.N"), onceLoaded(guest));
        database.assertSameInEngine("SELECT * FROM t");
    }

    @Test
    void preloadShowsWhatItHasYetToLoadWhileAConnectionCloses() throws Exception {
        Lock closing = Lifecycle.closingConnection();
        closing.lock();
        try {
            Sql.execute(waiting, "SET MILLRACE preload = 't.b'");
            assertEquals(List.of("T.B 0 loading"), cache(waiting));
        } finally {
            closing.unlock();
        }
        assertEquals(List.of("T.B"), onceLoaded(waiting));
    }

    @Test
    void preloadLeavesOutTheColumnsThatDoNotFit() throws Exception {
        database.execute("CREATE TABLE w (long VARCHAR, n INT) AS SELECT REPEAT(x, 60), x FROM SYSTEM_RANGE(1, 5000)");
        database.engine().budget().setLimit(1 << 20);
        assertEquals(List.of("W.N"), onceLoaded(database.connect(";millrace.preload=w")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.b.c.d", "t,", "t u", "t.*", "1"})
    void preloadRefusesOtherText(String value) {
        SQLException refusal =
                assertThrows(SQLException.class, () -> Sql.execute(waiting, "SET MILLRACE preload = '" + value + "'"));
        assertEquals("90008", refusal.getSQLState());
    }

    /** With assertions on, H2 fails to close a file of which an old version is still in use. */
    @Test
    void lastConnectionEndsTheLoad() throws SQLException {
        database.h2().close();
        database.millrace().close();
        Sql.firstColumn(waiting, QUERY);
        waiting.close();
        assertEquals(0, database.engine().store().totalBytes());
        assertEquals(0, database.engine().budget().reserved());
    }

    /** The columns that an admin then sees, without the row keys. */
    private List<String> onceLoaded(Connection connection) throws Exception {
        while (isLoading(connection) || isLoading(waiting)) {
            Thread.sleep(5);
        }
        return cache(waiting).stream()
                .map(column -> column.substring(0, column.indexOf(' ')))
                .filter(name -> !name.endsWith("_ROWID_"))
                .toList();
    }

    private static boolean isLoading(Connection connection) throws SQLException {
        return cache(connection).stream().anyMatch(column -> column.endsWith("loading"));
    }

    private static List<String> cache(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet shown = statement.executeQuery("SHOW MILLRACE CACHE")) {
            List<String> columns = new ArrayList<>();
            while (shown.next()) {
                columns.add(shown.getString("TABLE_NAME") + "." + shown.getString("COLUMN_NAME") + " "
                        + shown.getLong("ROW_COUNT") + " " + shown.getString("ENCODING"));
            }
            return columns;
        }
    }
}
