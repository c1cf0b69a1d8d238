package dev.millrace.tests.view;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Sessions at all isolation levels write to the tables of kept views, commit and roll back. They share one result of each
 * view, so it goes back and forth between their snapshots, and every read must be H2's without a full computation.
 */
class KeptViewFuzzTest {
    private static final int STEPS = Math.max(80, Integer.getInteger("fuzz.count", 0) / 30);
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final List<String> LEVELS =
            List.of("READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SNAPSHOT", "SERIALIZABLE");
    private static final int FACTS = 60;
    private static final int PARENTS = 10;

    /** Each has an order without ties, or leaves it to GROUP BY. */
    private static final List<String> VIEWS = List.of(
            "SELECT g, s, COUNT(*) n, COUNT(x) c, SUM(x) t, AVG(x) a, SUM(big) b, AVG(big) ab FROM f GROUP BY g, s",
            "SELECT COUNT(*) n, SUM(x) t, AVG(g) a, SUM(y) dy, AVG(y) ay, SUM(wide) w FROM f WHERE g = 1 AND k < 3",
            "SELECT d.name, e.w, SUM(f.x * e.w) t, COUNT(*) FILTER (WHERE f.g > 1) n"
                    + " FROM f JOIN d ON d.id = f.k JOIN e ON e.id = d.e WHERE f.g <> 2 GROUP BY d.name, e.w",
            "SELECT a.g, SUM(a.x - b.x) t, COUNT(*) n FROM f a JOIN f b ON a.k = b.g AND a.id < b.id GROUP BY a.g",
            "SELECT d.e, COUNT(*) n, AVG(f.x) a FROM f, d WHERE f.s = d.name GROUP BY d.e ORDER BY n DESC, d.e DESC",
            "SELECT k, SUM(CASE WHEN g = 1 THEN x WHEN g = 2 THEN x * x ELSE 0 END) t, SUM(COALESCE(x, 1) + g) u,"
                    + " SUM(ROUND(x / 3, 1)) q FROM f GROUP BY k ORDER BY k DESC NULLS FIRST",
            "SELECT SUM(x) / COUNT(*) r FROM f GROUP BY MOD(id, 7), x + 1",
            "SELECT DISTINCT d.name, f.g FROM f JOIN d ON d.id = f.k",
            "SELECT k, SUM(x) t FROM f GROUP BY k HAVING COUNT(*) > 2 ORDER BY t, k LIMIT 4",
            "SELECT g, MIN(x) least_x, MAX(d.name) last_name, COUNT(*) n FROM f JOIN d ON d.id = f.k GROUP BY g");

    private static final int WITH_HAVING = 8;
    private static final int WITH_EXTREMES = 9;

    @ParameterizedTest
    @CsvSource({"TINY_SERIAL, false", "TINY_PARALLEL, true"})
    void everyReadFollowsTheWrites(EngineVariant variant, boolean onFile, @TempDir Path directory) throws SQLException {
        Random random = new Random(SEED * 31 + variant.ordinal());
        String location = onFile ? TestDatabase.fileLocation(directory) : TestDatabase.newMemoryLocation();
        try (TestDatabase database = TestDatabase.at(location + ";OPTIMIZE_REUSE_RESULTS=FALSE", variant)) {
            List<ConnectionPair> sessions = setUp(database, random);
            StoreProbe probe = new StoreProbe(database.h2(), database.engine().store());
            for (int step = 0; step < STEPS; step++) {
                int index = random.nextInt(sessions.size());
                step(sessions.get(index), index, random);
                if (random.nextInt(3) == 0) {
                    probe.trace(
                            List.of("F", "D", "E").get(random.nextInt(3)),
                            database.engine().results());
                }
                if (onFile && step % 40 == 0) {
                    database.execute("CHECKPOINT");
                }
            }
            for (int view = 0; view < VIEWS.size(); view++) {
                Refreshes refreshes =
                        Refreshes.of(sessions.get(0).millrace(), (view == WITH_HAVING ? "GROUPS_OF_V" : "V") + view);
                String message = VIEWS.get(view) + ": " + refreshes;
                assertTrue(refreshes.incremental() > 0, message);
                assertTrue(view == WITH_EXTREMES || refreshes.full() == 0, message);
            }
        }
    }

    private static List<ConnectionPair> setUp(TestDatabase database, Random random) throws SQLException {
        database.execute(
                "CREATE TABLE e (id INT PRIMARY KEY, w INT)",
                "CREATE TABLE d (id INT PRIMARY KEY, e INT, name VARCHAR)",
                "CREATE TABLE f (id INT PRIMARY KEY, k INT, g INT, s VARCHAR, x NUMERIC(6, 2), big BIGINT,"
                        + " y DOUBLE PRECISION, wide NUMERIC(30, 4))");
        for (int row = 0; row < FACTS; row++) {
            database.execute(merge(row % LEVELS.size(), random));
        }
        List<String> names = new ArrayList<>();
        for (String view : VIEWS) {
            names.add("v" + names.size());
            database.execute("CREATE VIEW " + names.get(names.size() - 1) + " AS " + view);
        }
        List<ConnectionPair> sessions = new ArrayList<>();
        for (String level : LEVELS) {
            ConnectionPair session =
                    ConnectionPair.inOneSession(database.connect(";millrace.materialize=" + String.join(",", names)));
            session.execute("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + level);
            session.millrace().setAutoCommit(false);
            sessions.add(session);
        }
        for (int view = 0; view < VIEWS.size(); view++) {
            read(sessions.get(0), view, false);
        }
        return sessions;
    }

    private static void step(ConnectionPair session, int index, Random random) throws SQLException {
        switch (random.nextInt(8)) {
            case 0, 1 -> session.millrace().commit();
            case 2 -> session.millrace().rollback();
            case 3 -> {
                Savepoint savepoint = session.millrace().setSavepoint();
                write(session, index, random);
                readSome(session, random);
                session.millrace().rollback(savepoint);
            }
            default -> write(session, index, random);
        }
        readSome(session, random);
    }

    private static void readSome(ConnectionPair session, Random random) throws SQLException {
        for (int count = 0; count < 2; count++) {
            read(session, random.nextInt(VIEWS.size()), random.nextInt(4) == 0);
        }
    }

    private static void read(ConnectionPair session, int view, boolean byDefinition) throws SQLException {
        String sql = byDefinition ? VIEWS.get(view) : "SELECT * FROM v" + view;
        session.assertSameInOrder(sql).assertEngine(sql);
    }

    /** Each session has its own keys, so none waits for another. */
    private static void write(ConnectionPair session, int index, Random random) throws SQLException {
        String own = " MOD(id, %d) = %d".formatted(LEVELS.size(), index);
        for (int count = random.nextInt(4); count >= 0; count--) {
            session.execute(
                    switch (random.nextInt(10)) {
                        case 0 -> "DELETE FROM f WHERE g = " + random.nextInt(4) + " AND" + own;
                        case 1 -> "DELETE FROM d WHERE id = " + key(PARENTS, index, random);
                        case 2 -> "UPDATE f SET x = -x, k = g WHERE" + own;
                        case 3 -> "UPDATE f SET big = NULL, x = NULL WHERE id = " + key(FACTS, index, random);
                        default -> merge(index, random);
                    });
        }
    }

    private static String merge(int index, Random random) {
        return switch (random.nextInt(5)) {
            case 0 -> "MERGE INTO e VALUES (%d, %s)".formatted(key(5, index, random), value(3, random));
            case 1 ->
                "MERGE INTO d VALUES (%d, %s, 's' || %s)"
                        .formatted(key(PARENTS, index, random), value(5, random), value(3, random));
            default ->
                "MERGE INTO f VALUES (%d, %s, %s, 's' || %s, (%s - 300) / 7.0, %d, %s * 1e%d / 3, %d * 1000000.0007)"
                        .formatted(
                                key(FACTS, index, random),
                                value(PARENTS, random),
                                value(4, random),
                                value(3, random),
                                value(900, random),
                                random.nextLong() | (Long.MAX_VALUE / 2),
                                value(100, random),
                                random.nextInt(30) - 15,
                                random.nextLong());
        };
    }

    private static int key(int bound, int index, Random random) {
        return random.nextInt(bound / LEVELS.size()) * LEVELS.size() + index;
    }

    private static String value(int bound, Random random) {
        return random.nextInt(7) == 0 ? "NULL" : Integer.toString(random.nextInt(bound));
    }
}
