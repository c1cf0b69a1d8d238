package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tier between kernels and H2's evaluator row by row. */
class PerDistinctValueTest {
    private static final Pattern CALLS = Pattern.compile("row by row in H2: .*, calls: ([\\d,]+)");
    private static final String[] TABLE = {
        "CREATE TABLE t (id INT PRIMARY KEY, word VARCHAR, digits VARCHAR, n INT, at TIMESTAMP, size ENUM('s', 'm', 'l'))",
        "INSERT INTO t SELECT X, 'w' || MOD(X, 7), CASE WHEN MOD(X, 2) = 0 THEN '0' || MOD(X, 5) ELSE 'odd' END, NULLIF(MOD(X, 4), 0),"
                + " DATEADD(MINUTE, MOD(X * 37, 4320), TIMESTAMP '2024-01-01 00:00:00'), 1 + MOD(X, 3) FROM SYSTEM_RANGE(1, 3000)"
    };

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SOUNDEX(word) | 7
            SOUNDEX(UPPER(word)) | 7
            DIFFERENCE(word, n) | 28
            TO_CHAR(n, '999') | 4
            LOWER(size) | 3
            FORMATDATETIME(at, 'd MMM yyyy') | 3
            TO_CHAR(at, 'Dy HH24') | 72
            DAYNAME(at) | 3
            LOWER(word) | 0
            """)
    void h2IsCalledOncePerDistinctValue(String call, int expected) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_SERIAL, TABLE)) {
            String query = "SELECT id, " + call + " FROM t";
            database.assertSameInEngine(query);
            String plan = String.join("\n", Sql.firstColumn(database.millrace(), "EXPLAIN MILLRACE ANALYZE " + query));
            assertEquals(
                    expected,
                    CALLS.matcher(plan)
                            .results()
                            .mapToInt(match -> Integer.parseInt(match.group(1).replace(",", "")))
                            .sum(),
                    plan);
        }
    }

    @Test
    void anEntryThatNoRowReachesRaisesNoError() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.SMALL_PARALLEL, TABLE)) {
            database.assertSameInEngine("SELECT id, CAST(digits AS DOUBLE) FROM t WHERE MOD(id, 2) = 0");
            database.assertSameInEngine("SELECT id, CASE WHEN digits <> 'odd' THEN CAST(digits AS DOUBLE) END FROM t");
            database.assertSameInEngine("SELECT id, CASE WHEN MOD(id, 2) = 0 THEN CAST(digits AS INT) END FROM t");
            database.assertSameFailure("SELECT id, CAST(digits AS DOUBLE) FROM t");
        }
    }

    @Test
    void branchesOfOneDictionaryKeepTheirRows() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT, TABLE)) {
            database.assertSameInEngine("SELECT id, CASE WHEN n = 1 THEN 'w3' ELSE word END FROM t");
            database.assertSameInEngine("SELECT id, CASE WHEN n = 1 THEN 'one' WHEN n = 2 THEN 'two' END FROM t");
        }
    }

    @Test
    void entriesThatDifferOnlyInCaseAreOneValue() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.DEFAULT,
                "CREATE TABLE u (id INT, login VARCHAR_IGNORECASE) AS SELECT X,"
                        + " ARRAY['a', 'A', NULL, 'b', 'B'][1 + MOD(X, 5)] || MOD(X, 7) FROM SYSTEM_RANGE(1, 3000)")) {
            database.assertSameInEngine("SELECT id, COUNT(*) OVER (PARTITION BY login) FROM u");
        }
    }

    @Test
    void equalValuesThatDifferAreKeptApart() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.DEFAULT,
                "CREATE TABLE e (id INT, d NUMERIC(5, 2), at TIMESTAMP WITH TIME ZONE, s VARCHAR_IGNORECASE) AS VALUES"
                        + " (1, 1, '2020-01-01 12:00:00Z', 'a'), (2, NULL, '2020-01-01 13:00:00+01', 'A'), (3, 0, NULL, 'a')")) {
            database.assertSameInEngine("SELECT id, REPEAT(COALESCE(d, 1), 2), REPEAT(at, 1), REPEAT(s, 2) FROM e");
        }
    }

    /** More values than are remembered, first without repeats and then with them. */
    @ParameterizedTest
    @ValueSource(strings = {"X", "X / 2"})
    void manyDistinctValues(String value) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.DEFAULT)) {
            database.assertSameInEngine("SELECT SUM(BITCOUNT(" + value + ") * X) FROM SYSTEM_RANGE(1, 600000)");
        }
    }
}
