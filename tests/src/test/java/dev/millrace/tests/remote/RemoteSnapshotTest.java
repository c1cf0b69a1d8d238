package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query over TCP sees one snapshot: the one that H2 would give it. */
class RemoteSnapshotTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static final String TOTAL = "SELECT (SELECT SUM(amount) FROM debit) + (SELECT SUM(amount) FROM credit)";

    private TestDatabase database;

    @BeforeEach
    void open() throws SQLException {
        database = SERVER.open(
                EngineVariant.SMALL_PARALLEL,
                "CREATE TABLE debit (id INT PRIMARY KEY, amount INT) AS SELECT X, 0 FROM SYSTEM_RANGE(1, 3000)",
                "CREATE TABLE credit (id INT PRIMARY KEY, amount INT) AS SELECT X, 0 FROM SYSTEM_RANGE(1, 3000)");
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ";LAZY_QUERY_EXECUTION=TRUE"})
    void transfersAreNeverSeenHalfDone(String settings) throws Exception {
        Connection reader = database.connect(settings);
        AtomicBoolean stop = new AtomicBoolean();
        ExecutorService threads = Executors.newFixedThreadPool(2);
        List<Future<Void>> writers = new ArrayList<>();
        Set<String> states = new HashSet<>();
        try {
            for (int id : new int[] {1, 3000}) {
                Connection writer = database.connectToH2(";AUTOCOMMIT=FALSE");
                writers.add(threads.submit(() -> transferUntil(stop, writer, id)));
            }
            while (states.size() < 40 && writers.stream().noneMatch(Future::isDone)) {
                assertEquals(List.of("0"), Sql.firstColumn(reader, TOTAL));
                Routing.last(reader).assertEngine(TOTAL);
                states.addAll(Sql.firstColumn(reader, "SELECT SUM(amount) FROM credit"));
            }
        } finally {
            stop.set(true);
            threads.shutdown();
        }
        for (Future<Void> writer : writers) {
            writer.get();
        }
    }

    @Test
    void ownWritesAreSeenAndStayUncommitted() throws SQLException {
        Connection own = database.millrace();
        own.setAutoCommit(false);
        Sql.execute(own, "UPDATE debit SET amount = 5 WHERE id = 1");
        assertTotal("5");
        assertEquals(List.of("0"), Sql.firstColumn(database.h2(), TOTAL));
        own.rollback();
        assertTotal("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPEATABLE READ", "SNAPSHOT", "SERIALIZABLE"})
    void aTransactionKeepsItsSnapshot(String level) throws SQLException {
        Connection own = database.millrace();
        Sql.execute(own, "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + level);
        own.setAutoCommit(false);
        assertTotal("0");
        database.execute("UPDATE credit SET amount = 7 WHERE id = 1");
        assertTotal("0");
        own.commit();
        assertTotal("7");
    }

    private void assertTotal(String expected) throws SQLException {
        assertEquals(List.of(expected), Sql.firstColumn(database.millrace(), TOTAL));
        Routing.last(database.millrace()).assertEngine(TOTAL);
    }

    private static Void transferUntil(AtomicBoolean stop, Connection writer, int id) throws SQLException {
        while (!stop.get()) {
            Sql.execute(
                    writer,
                    "UPDATE debit SET amount = amount - 1 WHERE id = " + id,
                    "UPDATE credit SET amount = amount + 1 WHERE id = " + id,
                    "COMMIT");
        }
        return null;
    }
}
