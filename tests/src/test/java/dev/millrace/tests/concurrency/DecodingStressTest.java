package dev.millrace.tests.concurrency;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns are decoded from a file again and again, while a writer and compaction move its leaves and reuse its chunks. */
class DecodingStressTest {
    private static final int ROUNDS = Integer.getInteger("stress.rounds", 40) / 4;
    private static final long SEED = Long.getLong("stress.seed", 1);
    private static final int ROWS = 2000;

    /** A type, and its value for a number n. */
    private static final List<String> COLUMNS = List.of(
            "BIGINT | (n - 500000) * POWER(7, MOD(n, 15))",
            "SMALLINT | MOD(n, 700) - 300",
            "NUMERIC(12, 2) | n / 7.0",
            "NUMERIC(30) | MOD(n, 3) * POWER(CAST(n AS NUMERIC), MOD(n, 5))",
            "REAL | MOD(n, 3) * MOD(n, 1000) / 2.0",
            "BOOLEAN | MOD(n, 3) = 0",
            "TIME(3) | DATEADD(MILLISECOND, n * 83, TIME '00:00:00')",
            "TIMESTAMP WITH TIME ZONE | DATEADD(MINUTE, n, TIMESTAMP WITH TIME ZONE '2024-01-01 00:00:00Z')",
            "VARCHAR | REPEAT('x', MOD(n, 50)) || CASEWHEN(MOD(n, 40) = 0, CHAR(MOD(n, 9000)), '') || n",
            "VARCHAR | 'kind ' || MOD(n, 5)",
            "CHAR(4) | MOD(n, 2000)",
            "ENUM('a', 'b', 'c') | CHAR(97 + MOD(n, 3))",
            "VARBINARY | STRINGTOUTF8(REPEAT('b', MOD(n, 40)))",
            "INTEGER ARRAY | ARRAY[n, 1]");

    @ParameterizedTest
    @ValueSource(strings = {"", ";COMPRESS=TRUE", ";CIPHER=AES;USER=sa;PASSWORD=file user"})
    void eachLoadIsWhatH2ReadsInTheSameSnapshot(String settings, @TempDir Path directory) throws Exception {
        String location = directory.resolve("test") + ";RETENTION_TIME=0;CACHE_SIZE=128" + settings;
        try (TestDatabase database = TestDatabase.at(location, EngineVariant.SMALL_PARALLEL)) {
            database.execute("CREATE TABLE t (id INT PRIMARY KEY, " + listed(0) + ")", merge(0, ROWS, 1), "CHECKPOINT");
            AtomicBoolean done = new AtomicBoolean();
            Connection writer = database.connectToH2("");
            FutureTask<Integer> writes = new FutureTask<>(() -> write(writer, done));
            new Thread(writes).start();
            try {
                read(database);
            } finally {
                done.set(true);
                assertTrue(writes.get() > 0);
            }
        }
    }

    private static void read(TestDatabase database) throws SQLException {
        Random random = new Random(SEED);
        Connection reader = database.millrace();
        Sql.execute(reader, "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SNAPSHOT");
        reader.setAutoCommit(false);
        ConnectionPair pair = ConnectionPair.inOneSession(reader);
        for (int round = 0; round < ROUNDS; round++) {
            if (random.nextInt(3) > 0) {
                database.engine().store().evict(Long.MAX_VALUE);
            }
            StringBuilder sql = new StringBuilder("SELECT id");
            for (int column = 0; column < COLUMNS.size(); column++) {
                sql.append(random.nextInt(3) == 0 ? ", c" + column : "");
            }
            pair.assertSameInEngine(sql + " FROM t");
            reader.commit();
        }
    }

    /** Some rows are saved while they are uncommitted. */
    private static int write(Connection h2, AtomicBoolean done) throws SQLException {
        Random random = new Random(SEED);
        Maintenance maintenance = new Maintenance(h2);
        int rounds = 0;
        do {
            int first = random.nextInt(ROWS);
            Sql.execute(
                    h2,
                    "BEGIN",
                    merge(first, random.nextInt(100), random.nextInt(1_000_000)),
                    "DELETE FROM t WHERE id BETWEEN " + first + " AND " + (first + random.nextInt(20)),
                    "CHECKPOINT",
                    random.nextInt(4) == 0 ? "ROLLBACK" : "COMMIT");
            maintenance.saveAndCompact();
            rounds++;
        } while (!done.get());
        return rounds;
    }

    private static String merge(int first, int rows, int salt) {
        return "MERGE INTO t SELECT x, %s FROM (SELECT x, MOD(x * 7919 + %d, 1000000) n FROM SYSTEM_RANGE(%d, %d))"
                .formatted(listed(1), salt, first, first + rows);
    }

    /** The columns' definitions for 0, and their values for 1. */
    private static String listed(int part) {
        List<String> items = new ArrayList<>();
        for (String column : COLUMNS) {
            String text = column.split(" \\| ", 2)[part];
            items.add(
                    part == 0
                            ? "c" + items.size() + " " + text
                            : "CASE WHEN MOD(n, " + (11 + items.size()) + ") > 0 THEN " + text + " END");
        }
        return String.join(", ", items);
    }
}
