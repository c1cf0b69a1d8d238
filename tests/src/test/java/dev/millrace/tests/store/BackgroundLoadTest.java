package dev.millrace.tests.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The columns for want of which H2 has run a query are loaded on an idle core. */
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
        while (Sql.firstColumn(waiting, "SHOW MILLRACE CACHE").isEmpty()) {
            assertEquals(before, Sql.firstColumn(database.h2(), sessions));
            Thread.sleep(5);
        }
        assertEquals(0, new StoreProbe(database.h2(), database.engine().store()).refresh("T", 1));
        database.assertSameInEngine(QUERY);
        writer.commit();
        database.assertSameInEngine(QUERY);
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
}
