package dev.millrace.tests.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.expression.Lists;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import dev.millrace.tests.harness.TypeExamples;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.FileStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns that are decoded from a file's bytes are what H2 reads there. */
class LeafDecodingTest {
    private static final int ROWS = 1500;
    private static final int TRIALS = Integer.getInteger("stress.rounds", 25);

    /** Beside {@link TypeExamples}: each length of a number or string, on both sides of what a tag can hold. */
    private static final List<String> VARIED_COLUMNS = List.of(
            "INTEGER | POWER(-2, MOD(x, 31)) + MOD(x, 3)",
            "BIGINT | CAST(POWER(-2, MOD(x, 62)) AS BIGINT) + MOD(x, 9)",
            "NUMERIC(19, 2) | CAST(POWER(-3, MOD(x, 36)) AS NUMERIC) + MOD(x, 100) / 100.0",
            "NUMERIC(19) | POWER(-10, MOD(x, 19)) - MOD(x, 2)",
            "DOUBLE PRECISION | MOD(x, 4) * POWER(-1.1, MOD(x, 300) * MOD(x, 2))",
            "TIMESTAMP(9) | DATEADD(NANOSECOND, x * 7919, DATEADD(HOUR, x * 4001, TIMESTAMP '1600-01-01 00:00:00'))",
            "DATE | DATEADD(DAY, x * 167, DATE '1600-01-01')",
            "VARCHAR | REPEAT('a', MOD(x, 140))",
            "VARCHAR | REPEAT('b', MOD(x, 37)) || CHAR(MOD(x * 131, 55000)) || REPEAT('c', MOD(x, 11))");

    private static final List<String> STEPPED_OVER = List.of(
            "CLOB | REPEAT('d', MOD(x * 7, 400))",
            "BLOB | CAST(REPEAT('e', MOD(x * 7, 400)) AS BLOB)",
            "ROW(a INT, b INT) | ROW(x, 1)",
            "GEOMETRY | 'POINT(1 2)'");

    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"", ";COMPRESS=TRUE", ";CIPHER=AES;USER=sa;PASSWORD=file user"})
    void anyChoiceOfColumnsOfAnyType(String settings) throws SQLException {
        List<String> columns = new ArrayList<>(VARIED_COLUMNS);
        TypeExamples.CSV
                .lines()
                .map(line -> line.split(" \\| "))
                .forEach(example -> columns.add(example[0] + " | " + pickFrom(example[0], example[1])));
        int readable = columns.size();
        columns.addAll(STEPPED_OVER);
        columns.add("INTEGER | x");
        String location = TestDatabase.fileLocation(directory) + settings;
        create(location, columns);

        try (TestDatabase database = TestDatabase.at(location, EngineVariant.DEFAULT)) {
            Random random = new Random(1);
            for (int query = 0; query < 6; query++) {
                int share = 1 + query % 3;
                String chosen = IntStream.range(0, readable)
                        .filter(column -> random.nextInt(share) == 0)
                        .mapToObj(column -> "c" + column + ", ")
                        .collect(Collectors.joining());
                database.engine().store().evict(Long.MAX_VALUE);
                database.assertSameInEngine("SELECT " + chosen + "c" + (columns.size() - 1) + " FROM t");
            }
            database.assertSameInEngine("SELECT c0, LENGTH(c%1$d), c%1$d LIKE '%%dd' FROM t WHERE c%1$d NOT LIKE 'ddd'"
                    .formatted(readable));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ";COMPRESS=TRUE"})
    void leavesStayOutOfThePageCacheAfterWritesToo(String settings) throws SQLException {
        String location = TestDatabase.fileLocation(directory) + settings;
        create(location, VARIED_COLUMNS, "UPDATE t SET c0 = 1 WHERE MOD(c0, 5) = 0", "INSERT INTO t SELECT * FROM t");
        try (TestDatabase database = TestDatabase.at(location, EngineVariant.DEFAULT)) {
            FileStore<?> file = ((SessionLocal) ((JdbcConnection) database.h2()).getSession())
                    .getDatabase()
                    .getStore()
                    .getMvStore()
                    .getFileStore();
            assertEquals(
                    2 * ROWS, new StoreProbe(database.h2(), database.engine().store()).refresh("T", 0, 7));
            long before = file.getReadCount();
            Sql.execute(database.h2(), "SELECT SUM(c0) FROM t");
            assertTrue(file.getReadCount() - before > 2 * ROWS / 48, "H2 found the leaves in its cache");
        }
    }

    @Test
    void uncommittedRowsInSavedLeavesAreSeenOnlyByTheirWriter() throws SQLException {
        String location = TestDatabase.fileLocation(directory);
        create(location, VARIED_COLUMNS);
        try (TestDatabase database = TestDatabase.at(location, EngineVariant.DEFAULT)) {
            Connection writer = database.connect(";AUTOCOMMIT=OFF");
            writer.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Sql.execute(
                    writer, "UPDATE t SET c0 = 77 WHERE MOD(_ROWID_, 400) = 1", "DELETE FROM t WHERE _ROWID_ = 700");
            database.execute("CHECKPOINT");
            String sql = "SELECT c0, c8 FROM t";
            database.assertSameInEngine(sql);
            database.engine().store().evict(Long.MAX_VALUE);
            List<String> seen = Sql.firstColumn(writer, sql);
            Routing.last(writer).assertEngine(sql);
            assertEquals(Sql.firstColumn(writer, "SELECT /*+ MILLRACE(off) */ c0, c8 FROM t"), seen);
        }
    }

    /** The rows have no checksum, so H2 may read other values from a damaged leaf, and Millrace must then read the same. */
    @ParameterizedTest
    @ValueSource(strings = {"", ";COMPRESS=TRUE"})
    void damagedLeafGivesH2sErrorOrH2sValues(String settings) throws Exception {
        create(
                TestDatabase.fileLocation(directory) + settings,
                Lists.append(VARIED_COLUMNS.subList(0, 7), "VARCHAR | 'mark' || x"));
        byte[] whole = Files.readAllBytes(directory.resolve("test.mv.db"));
        Random random = new Random(1);
        int errors = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            byte[] damaged = whole.clone();
            String text = new String(whole, ISO_8859_1);
            int from = text.indexOf("mark");
            int row = text.indexOf("mark", from + random.nextInt(text.lastIndexOf("mark") - from));
            damaged[row - random.nextInt(200)] ^= (byte) (1 << random.nextInt(7));
            Path copy = Files.createDirectory(directory.resolve("copy" + trial));
            Files.write(copy.resolve("test.mv.db"), damaged);
            try (TestDatabase database = TestDatabase.at(
                    TestDatabase.fileLocation(copy) + ";ACCESS_MODE_DATA=r;TRACE_LEVEL_FILE=0",
                    EngineVariant.DEFAULT)) {
                Answer ours = Answer.of(database.millrace(), "SELECT * FROM t");
                ours.assertSameAs(Answer.of(database.h2(), "SELECT * FROM t"), true, "trial " + trial);
                Routing.last(database.millrace());
                errors += ours.failure().isPresent() ? 1 : 0;
            }
        }
        assertTrue(errors > 0 && errors < TRIALS, errors + " errors");
    }

    private static String pickFrom(String type, String values) {
        String[] three = values.split(", (?![^\\[]*])");
        return "CASE MOD(x, 3) WHEN 0 THEN CAST(%2$s AS %1$s) WHEN 1 THEN CAST(%3$s AS %1$s) ELSE CAST(%4$s AS %1$s) END"
                .formatted(type, three[0], three[1], three[2]);
    }

    /** Closes the database, so that all its leaves are in the file alone. */
    private static void create(String location, List<String> columns, String... then) throws SQLException {
        List<String> definitions = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (String column : columns) {
            String[] parts = column.split(" \\| ", 2);
            definitions.add("c" + definitions.size() + " " + parts[0]);
            values.add("CASE WHEN MOD(x, " + (13 + values.size()) + ") > 0 THEN " + parts[1] + " END");
        }
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + location)) {
            Sql.execute(
                    h2,
                    "CREATE TABLE t (" + String.join(", ", definitions) + ")",
                    "INSERT INTO t SELECT " + String.join(", ", values) + " FROM SYSTEM_RANGE(1, " + ROWS + ")");
            Sql.execute(h2, then);
        }
    }
}
