package dev.millrace.tests.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers move money from one table to another while readers add it up: no total may be torn or out of date. */
class ConcurrentWritersTest {
    private static final int WRITERS = 2;
    private static final int ACCOUNTS = 6000;
    private static final int READS = 200;
    private static final int LEAST_COMMITS = 200;
    /** H2's own list of a query's tables misses those of a view on a view. */
    private static final String TOTALS =
            "SELECT -SUM(balance) FROM payer UNION ALL SELECT SUM(balance) FROM outer_view";

    private final AtomicBoolean stop = new AtomicBoolean();
    private final AtomicLong committed = new AtomicLong();

    @ParameterizedTest(name = "on file: {0}")
    @ValueSource(booleans = {false, true})
    void readersSeeWholeTransactions(boolean onFile, @TempDir Path directory) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        String location = onFile ? TestDatabase.fileLocation(directory) : TestDatabase.newMemoryLocation();

        try (TestDatabase database = TestDatabase.at(location, EngineVariant.SMALL_PARALLEL)) {
            String accounts =
                    " (id INT PRIMARY KEY, balance INT) AS SELECT x, 0 FROM SYSTEM_RANGE(0, " + ACCOUNTS + ")";
            database.execute(
                    "CREATE TABLE payer" + accounts,
                    "CREATE TABLE payee" + accounts,
                    "CREATE VIEW inner_view AS SELECT balance FROM payee",
                    "CREATE VIEW outer_view AS SELECT balance FROM inner_view");
            List<Future<Void>> tasks = new ArrayList<>();
            for (int writer = 0; writer < WRITERS; writer++) {
                Connection connection = database.connectToH2(";AUTOCOMMIT=OFF");
                int number = writer;
                tasks.add(threads.submit(() -> write(connection, number)));
            }
            for (int level : List.of(Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_SERIALIZABLE)) {
                Connection connection = database.connect("");
                connection.setTransactionIsolation(level);
                tasks.add(threads.submit(() -> read(connection)));
            }
            for (Future<Void> task : tasks) {
                task.get();
            }
            assertEquals(
                    List.of(committed.toString(), committed.toString()), Sql.firstColumn(database.millrace(), TOTALS));
        } finally {
            stop.set(true);
            threads.shutdown();
        }
    }

    private Void write(Connection connection, int writer) throws SQLException {
        Random random = new Random(writer);
        try {
            while (!stop.get()) {
                for (String change : List.of("payer SET balance = balance - 1", "payee SET balance = balance + 1")) {
                    int account = random.nextInt(ACCOUNTS / WRITERS) * WRITERS + writer;
                    Sql.execute(connection, "UPDATE " + change + " WHERE id = " + account);
                }
                if (random.nextInt(5) == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                    if (committed.incrementAndGet() % 500 == 0) {
                        Sql.execute(connection, "CHECKPOINT");
                    }
                }
            }
            return null;
        } finally {
            stop.set(true);
        }
    }

    private Void read(Connection connection) throws SQLException {
        try {
            for (int read = 0; !stop.get() && (read < READS || committed.get() < LEAST_COMMITS); read++) {
                long atLeast = committed.get();
                List<String> totals = Sql.firstColumn(connection, TOTALS);
                Routing.last(connection).assertEngine(TOTALS);
                assertEquals(totals.get(0), totals.get(1), "paid and received");
                assertTrue(Long.parseLong(totals.get(0)) >= atLeast, "a finished commit was missed");
            }
            return null;
        } finally {
            stop.set(true);
        }
    }
}
