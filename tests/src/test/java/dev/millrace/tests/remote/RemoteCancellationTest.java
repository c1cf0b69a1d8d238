package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.planner.type.ReasonCode;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cancel and time-out stop a query over TCP, whether the server or the engine is at work, and are final. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RemoteCancellationTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static final String CANCELLED = "57014";
    private static final String LONG_IN_ENGINE = "SELECT COUNT(*) FROM t a, t b, t c WHERE a.id + b.id <> c.id";
    private static final String LONG_ON_SERVER = "SELECT COUNT(*) FROM t WHERE note LIKE '%a%a%a%b_'";

    private TestDatabase database;

    @BeforeEach
    void open() throws SQLException {
        database = SERVER.open(
                EngineVariant.DEFAULT,
                "CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR) AS SELECT X, REPEAT('a', 60) FROM SYSTEM_RANGE(1, 50000)");
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {LONG_IN_ENGINE, LONG_ON_SERVER})
    void cancelStopsTheQuery(String sql) throws Exception {
        try (Statement statement = database.millrace().createStatement()) {
            StatementLog log = new StatementLog(database.h2());
            CompletableFuture<Answer> running =
                    CompletableFuture.supplyAsync(() -> Answer.of(() -> statement.executeQuery(sql)));
            while (!running.isDone()
                    && (sql.equals(LONG_IN_ENGINE) ? log.rowsOfReads().isEmpty() : !serverIsReading())) {
                Thread.sleep(5);
            }
            statement.cancel();
            assertEquals(CANCELLED, running.get().sqlState());
        }
        assertCancelledAndUsable();
    }

    @ParameterizedTest
    @ValueSource(strings = {LONG_IN_ENGINE, LONG_ON_SERVER})
    void theSessionsTimeOutStopsTheQuery(String sql) throws SQLException {
        Sql.execute(database.millrace(), "SET QUERY_TIMEOUT 400");
        assertEquals(CANCELLED, Answer.of(database.millrace(), sql).sqlState());
        Sql.execute(database.millrace(), "SET QUERY_TIMEOUT 0");
        assertCancelledAndUsable();
    }

    private boolean serverIsReading() throws SQLException {
        return !Sql.firstColumn(
                        database.h2(),
                        "SELECT 1 FROM INFORMATION_SCHEMA.SESSIONS"
                                + " WHERE SESSION_ID <> SESSION_ID() AND EXECUTING_STATEMENT LIKE '%NVL2%'")
                .isEmpty();
    }

    private void assertCancelledAndUsable() throws SQLException {
        assertEquals(
                new Routing("engine", "cancelled or timed out", ReasonCode.CANCELLED),
                Routing.last(database.millrace()));
        database.assertSameInEngine("SELECT MAX(id) FROM t WHERE id < 100");
    }
}
