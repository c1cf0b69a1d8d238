package dev.millrace.bench.database;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Answer;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BulkTableTest {
    private static final int ROWS = 500;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"id | false", "a, id | false", "id | true", "a, id | true"})
    void everyIndexFindsWhatItDoesAfterInserts(String key, boolean inFile, @TempDir Path directory) throws Exception {
        try (ScratchDatabase database =
                        inFile ? ScratchDatabase.inFile(directory, 1, null) : ScratchDatabase.inMemory(1);
                Statement statement = database.h2().createStatement()) {
            for (String table : List.of("bulk", "inserted")) {
                statement.execute(("CREATE TABLE t$ (id BIGINT, a INT, b INT, price DECIMAL(9, 2), PRIMARY KEY (" + key
                                + ")); CREATE INDEX ON t$ (b); CREATE INDEX ON t$ (a, b)")
                        .replace("t$", table));
            }
            statement.execute("INSERT INTO inserted SELECT 3 * x, MOD(x, 7), MOD(31 * x, 11), x FROM SYSTEM_RANGE(1, "
                    + ROWS + ")");

            BulkTable bulk = new BulkTable(database.h2(), "bulk");
            long count = bulk.fill(IntStream.rangeClosed(1, ROWS)
                    .mapToObj(x -> new Object[] {3 * x, x % 7, 31 * x % 11, x})
                    .iterator());
            // Empties the cache of a file, so that the rows are read back.
            statement.execute("CHECKPOINT; SET CACHE_SIZE 0");
            bulk.indexJobs().forEach(Runnable::run);

            assertEquals(ROWS, count);
            for (String condition : List.of("TRUE", "id = 30", "a = 3 AND id > 90", "b = 4", "a = 2 AND b < 5")) {
                Answer expected = rows(statement, "inserted", condition);
                assertFalse(expected.rows().isEmpty(), condition);
                assertEquals(expected, rows(statement, "bulk", condition), condition);
            }
        }
    }

    private static Answer rows(Statement statement, String table, String condition) throws SQLException {
        try (ResultSet result =
                statement.executeQuery("SELECT _ROWID_, * FROM " + table + " WHERE " + condition + " ORDER BY id")) {
            return Answer.read(result);
        }
    }
}
