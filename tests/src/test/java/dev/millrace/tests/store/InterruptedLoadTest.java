package dev.millrace.tests.store;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.store.ColumnStore;
import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.ForwardingSnapshot;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A load that is given up leaves its finished pieces to the next, whatever is written in between. */
class InterruptedLoadTest {
    private static final int ROWS = 3000;
    private static final String ALL = "SELECT id, a, s FROM t ORDER BY id";

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.SMALL_PARALLEL,
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, s VARCHAR)",
            "INSERT INTO t SELECT 2 * x, x, 'v' || MOD(x, 700) FROM SYSTEM_RANGE(1, " + ROWS + ")");

    private final ColumnStore store = database.engine().store();

    InterruptedLoadTest() throws SQLException {}

    @Test
    void noRowIsReadTwice() throws SQLException {
        StoreProbe whole = new StoreProbe(database.h2(), store);
        for (int column = 1; column <= 2; column++) {
            StoreProbe interrupted = stoppingAfter(database.h2(), 3);
            int position = column;
            assertThrows(QueryCancelledException.class, () -> interrupted.refresh("T", position));
            assertTrue(interrupted.rowsRead() > 0);
            assertEquals(ROWS, interrupted.rowsRead() + whole.refresh("T", position));
        }
        database.assertSameInEngine(ALL);
    }

    @Test
    void finishedPiecesCountTowardsTheBudgetAndAreEvicted() {
        assertThrows(
                QueryCancelledException.class,
                () -> stoppingAfter(database.h2(), 3).refresh("T", 1));
        assertTrue(store.idleBytes() > 0);
        database.engine().budget().setLimit(1);
        assertEquals(0, store.totalBytes());
    }

    @Test
    void piecesOfManySnapshotsMakeTheRightTable() throws SQLException {
        Random random = new Random(1);
        List<Connection> sessions = new ArrayList<>();
        for (String level : List.of("READ COMMITTED", "SNAPSHOT", "READ UNCOMMITTED")) {
            Connection session = database.connect("");
            Sql.execute(session, "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + level);
            session.setAutoCommit(false);
            sessions.add(session);
        }
        for (int step = 0; step < 300; step++) {
            int number = random.nextInt(sessions.size());
            ConnectionPair pair = ConnectionPair.inOneSession(sessions.get(number));
            // Each session writes keys of its own, so none waits for another.
            int key = 3 * random.nextInt(2 * ROWS / 3) + number;
            switch (random.nextInt(12)) {
                case 0, 1 -> pair.execute("MERGE INTO t VALUES (" + key + ", " + step + ", 'new')");
                case 2 -> pair.execute("DELETE FROM t WHERE id = " + key);
                case 3 -> pair.execute(random.nextBoolean() ? "COMMIT" : "ROLLBACK");
                case 4 -> {
                    pair.assertSameInEngine(ALL);
                    store.forget(table -> true);
                }
                default -> {
                    try {
                        stoppingAfter(pair.h2(), 1 + random.nextInt(ROWS / store.segmentRows()))
                                .refresh("T", random.nextInt(3));
                    } catch (QueryCancelledException expected) {
                        // Most do not get to the end.
                    }
                }
            }
        }
    }

    private StoreProbe stoppingAfter(Connection h2, int pieces) {
        return new StoreProbe(h2, store, snapshot -> new ForwardingSnapshot(snapshot) {
            private int left = pieces;

            @Override
            public void read(KeyRange range, RowCollector into) {
                if (left-- == 0) {
                    new CancelToken(() -> true).check();
                }
                super.read(range, into);
            }
        });
    }
}
