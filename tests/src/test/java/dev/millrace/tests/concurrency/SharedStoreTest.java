package dev.millrace.tests.concurrency;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.policy.DeadlinePolicy;
import dev.millrace.driver.policy.Dispatcher;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.ForwardingSnapshot;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions share one column store without getting in the way of each other, or of writers. */
class SharedStoreTest {
    private static final int ROWS = 6000;
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT) AS SELECT x, 1, 2 FROM SYSTEM_RANGE(1, " + ROWS + ")";
    private static final String HALF = "UPDATE t SET a = a + 1 WHERE MOD(id, 2) = 0";

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(EngineVariant.SMALL_PARALLEL, TABLE);

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final ColumnStore store = database.engine().store();

    SharedStoreTest() throws SQLException {}

    @Test
    void readersOnDifferentSnapshotsDoNotUndoEachOthersWork() throws SQLException {
        List<Connection> sessions = new ArrayList<>();
        for (String level : List.of("REPEATABLE READ", "SNAPSHOT", "SERIALIZABLE")) {
            sessions.add(transactionAt(level));
            Sql.execute(sessions.get(sessions.size() - 1), "SELECT a FROM t WHERE id = 1");
            database.execute(HALF);
        }
        Connection writer = transactionAt("READ COMMITTED");
        Sql.execute(writer, HALF);
        sessions.addAll(List.of(writer, transactionAt("READ UNCOMMITTED"), database.connect("")));
        Set<String> totals = new HashSet<>();
        for (int round = 0; round < 3; round++) {
            for (Connection session : sessions) {
                ConnectionPair pair = ConnectionPair.inOneSession(session);
                long rows = new StoreProbe(pair.h2(), store).refresh("T", 1);
                assertTrue(round == 0 || rows == 0, rows + " rows were read in round " + round);
                pair.assertSameInEngine("SELECT SUM(a) FROM t");
                totals.addAll(Sql.firstColumn(session, "SELECT SUM(a) FROM t"));
            }
        }
        assertEquals(5, totals.size(), "only the writer and the reader of uncommitted rows see the same");
        assertTrue(store.idleBytes() > store.totalBytes(), "the transactions' versions count towards the budget");

        long common = store.totalBytes();
        for (long limit = 16 << 20; store.idleBytes() > store.totalBytes(); limit -= 4 << 10) {
            database.engine().budget().setLimit(limit);
        }
        assertEquals(common, store.totalBytes(), "the common version is the last to go");
    }

    @Test
    void versionOfATransactionEndsWithItButItsColumnsStay() throws SQLException {
        Connection session = transactionAt("SNAPSHOT");
        StoreProbe inTransaction =
                new StoreProbe(ConnectionPair.inOneSession(session).h2(), store);
        StoreProbe outside = new StoreProbe(database.h2(), store);
        assertEquals(ROWS, inTransaction.refresh("T", 1));
        assertEquals(ROWS, inTransaction.refresh("T", 2));
        assertEquals(0, outside.refresh("T", 1, 2));
        database.execute("UPDATE t SET a = 0 WHERE id = 1");
        outside.refresh("T", 1);
        assertTrue(store.idleBytes() > store.totalBytes());
        session.commit();
        outside.refresh("T", 1);
        assertEquals(store.totalBytes(), store.idleBytes());
    }

    @Test
    void concurrentFirstQueriesLoadAColumnOnce() throws Exception {
        int readers = 8;
        CyclicBarrier allHaveSnapshots = new CyclicBarrier(readers);
        List<Callable<Long>> queries = new ArrayList<>();
        for (int reader = 0; reader < readers; reader++) {
            StoreProbe probe = new StoreProbe(database.connectToH2(""), store, snapshot -> {
                assertDoesNotThrow(() -> allHaveSnapshots.await());
                return snapshot;
            });
            queries.add(() -> probe.refresh("T", 1));
        }
        long rows = 0;
        for (Future<Long> query : threads.invokeAll(queries)) {
            rows += query.get();
        }
        assertEquals(ROWS, rows);
    }

    @Test
    void readerInTheMiddleOfALoadHoldsUpNeitherWritersNorReadersOfOtherColumns() throws Exception {
        StoreProbe other = new StoreProbe(database.h2(), store);
        other.refresh("T", 1);
        Semaphore reading = new Semaphore(0);
        CompletableFuture<Void> resume = new CompletableFuture<>();
        StoreProbe stuck =
                new StoreProbe(database.connectToH2(""), store, snapshot -> new ForwardingSnapshot(snapshot) {
                    @Override
                    public void read(KeyRange range, RowCollector into) {
                        reading.release();
                        resume.join();
                        super.read(range, into);
                    }
                });
        Future<Long> load = threads.submit(() -> stuck.refresh("T", 2));
        try {
            reading.acquire();
            assertEquals(0, threads.submit(() -> other.refresh("T", 1)).get(30, TimeUnit.SECONDS));
            for (Connection writer : List.of(database.connectToH2(""), database.connect(""))) {
                Callable<Void> writes = () -> {
                    Sql.execute(writer, HALF, "INSERT INTO t VALUES (0, 5, 5)", "DELETE FROM t WHERE id < 100");
                    return null;
                };
                threads.submit(writes).get(30, TimeUnit.SECONDS);
            }
        } finally {
            resume.complete(null);
        }
        assertEquals(ROWS, load.get(), "the load stays on its own snapshot");
        database.assertSameInEngine("SELECT SUM(a), SUM(b) FROM t");
    }

    /** On a busy machine any statement may take long. */
    @Test
    void keyLookUpThatWasHeldUpIsStillNotPlanned() throws SQLException {
        AtomicLong clock = new AtomicLong();
        Connection connection =
                database.connect("", new Dispatcher(new DeadlinePolicy(), () -> clock.addAndGet(1_000_000_000)));
        for (int id = 1; id <= 6; id++) {
            Sql.execute(connection, "SELECT a FROM t WHERE id = " + id);
            Routing.last(connection).assertH2("cheap by H2's own plan", "look-up " + id);
        }
    }

    /** The third run shows that the first would notice: a pinned snapshot does make the file grow. */
    @Test
    void fileDoesNotGrowThroughTheStoreOrOpenResults(@TempDir Path directory) throws Exception {
        long withEngine =
                sizeAfterRewrites(directory.resolve("engine"), "engine", Connection.TRANSACTION_READ_COMMITTED);
        long plain = sizeAfterRewrites(directory.resolve("plain"), "off", Connection.TRANSACTION_READ_COMMITTED);
        long pinned = sizeAfterRewrites(directory.resolve("pinned"), "off", Connection.TRANSACTION_SERIALIZABLE);
        assertTrue(withEngine <= 1.25 * plain, withEngine + " bytes against " + plain);
        assertTrue(pinned > 2 * plain, pinned + " bytes against " + plain);
    }

    private static long sizeAfterRewrites(Path directory, String mode, int level) throws SQLException, IOException {
        String location = TestDatabase.fileLocation(directory) + ";RETENTION_TIME=0";
        try (TestDatabase database = TestDatabase.at(location, EngineVariant.DEFAULT)) {
            database.execute(TABLE.replace(Integer.toString(ROWS), "1500"));
            Connection reader = database.connect("");
            Sql.execute(reader, "SET MILLRACE mode = '" + mode + "'");
            reader.setTransactionIsolation(level);
            reader.setAutoCommit(false);
            for (int round = 0; round < 40; round++) {
                // The result stays open, as does the transaction.
                assertTrue(reader.createStatement()
                        .executeQuery("SELECT a, SUM(b) FROM t GROUP BY a")
                        .next());
                assertEquals(mode.equals("engine"), Routing.last(reader).isEngine());
                database.execute("UPDATE t SET a = a + 1 WHERE MOD(id, 10) = 0", "CHECKPOINT");
            }
            return Files.size(directory.resolve("test.mv.db"));
        }
    }

    private Connection transactionAt(String level) throws SQLException {
        Connection connection = database.connect("");
        Sql.execute(connection, "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + level);
        connection.setAutoCommit(false);
        return connection;
    }
}
