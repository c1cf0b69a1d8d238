package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bound values are typed, rounded and converted as H2 does it. */
class ParameterTest {
    private static final UUID KEY = new UUID(-1, 7);
    private static final List<Object> NUMBERS = Arrays.asList(
            2,
            (byte) 2,
            (short) -7,
            2L,
            1L << 40,
            2.5,
            1.5f,
            new BigDecimal("2.50"),
            new BigDecimal("2.5"),
            new BigDecimal("1E+1"),
            BigInteger.TEN.pow(20),
            "7",
            "7.0",
            "x",
            null,
            0,
            Double.NaN,
            true);

    @AutoClose
    private final TestDatabase database = TestDatabase.reusingResults(
            EngineVariant.TINY_SERIAL,
            "CREATE TABLE t (id INT PRIMARY KEY, i INT, d DECIMAL(10, 2), f DOUBLE PRECISION, s VARCHAR(9), c CHAR(3),"
                    + " b BOOLEAN, dt DATE, ts TIMESTAMP, tm TIME, u UUID, bin VARBINARY(4))",
            "INSERT INTO t VALUES (1, 7, 2.50, 2.5, '7', 'a', TRUE, '2020-02-29', '2020-02-29 12:00:00', '12:00:00', '"
                    + KEY + "', X'01ff'), (2, 2, 7.00, 0.1, '2.5', 'ab', FALSE, '2020-03-01', '2020-03-01 00:00:00',"
                    + " '00:00:00', RANDOM_UUID(), X'02')",
            "INSERT INTO t (id, i) VALUES (3, 3), (4, NULL), (5, -7)");

    ParameterTest() throws SQLException {}

    static List<Arguments> comparisons() {
        return List.of(
                Arguments.of("i", 7),
                Arguments.of("i", 2.5),
                Arguments.of("i", "7.0"),
                Arguments.of("id", new BigDecimal("1.5")),
                Arguments.of("d", 2.5f),
                Arguments.of("f", new BigDecimal("0.1")),
                Arguments.of("s", "2.5"),
                Arguments.of("s", '7'),
                Arguments.of("s", 7),
                Arguments.of("c", "a"),
                Arguments.of("c", "a    "),
                Arguments.of("b", true),
                Arguments.of("dt", LocalDate.of(2020, 2, 29)),
                Arguments.of("dt", java.sql.Date.valueOf("2020-03-01")),
                Arguments.of("dt", "2020-02-29"),
                Arguments.of("dt", LocalDateTime.of(2020, 2, 29, 12, 0)),
                Arguments.of("ts", Timestamp.valueOf("2020-02-29 12:00:00.000000001")),
                Arguments.of("ts", LocalDate.of(2020, 3, 1)),
                Arguments.of("ts", Instant.parse("2020-02-29T12:00:00Z")),
                Arguments.of("ts", OffsetDateTime.parse("2020-02-29T21:00:00+09:00")),
                Arguments.of("tm", LocalTime.NOON),
                Arguments.of("u", KEY),
                Arguments.of("u", KEY.toString()),
                Arguments.of("bin", new byte[] {1, -1}),
                Arguments.of("i", (byte) 7),
                Arguments.of("i", (short) 7),
                Arguments.of("i", 7L),
                Arguments.of("i", BigInteger.valueOf(7)),
                Arguments.of("ts", ZonedDateTime.parse("2020-02-29T21:00:00+09:00[Asia/Tokyo]")),
                Arguments.of("ts", java.util.Date.from(Instant.parse("2020-02-29T12:00:00Z"))),
                Arguments.of("tm", Time.valueOf("12:00:00")),
                Arguments.of("tm", OffsetTime.parse("13:00:00+01:00")),
                Arguments.of("(ts - dt)", Duration.ofHours(12)),
                Arguments.of("(i MONTH)", Period.ofMonths(7)),
                Arguments.of("ARRAY[i]", new Integer[] {7}),
                Arguments.of("dt", null));
    }

    @ParameterizedTest
    @MethodSource("comparisons")
    void valuesOfManyClassesAreCompared(String column, Object value) throws SQLException {
        database.assertSameInEngine("SELECT id FROM t WHERE " + column + " = ?", value);
        database.assertSameInEngine("SELECT id, " + column + " < ?1, ?1 <= " + column + " FROM t", value);
    }

    /** One statement meets values of one class after another, so a plan for one must not serve the next. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM t WHERE i > ?",
                "SELECT id FROM t WHERE i IN (?, 3)",
                "SELECT id FROM t WHERE d BETWEEN ? AND 7",
                "SELECT id FROM t WHERE ?1 IS NULL OR i = ?1",
                "SELECT id, i / ? FROM t",
                "SELECT id, i + ?1, ?1 * i FROM t",
                "SELECT id, d * ?1, d - ?1 FROM t",
                "SELECT id, f * ? FROM t",
                "SELECT id, COALESCE(?, i) FROM t",
                "SELECT id, CASE WHEN i > 2 THEN ? ELSE d END FROM t",
                "SELECT id, CAST(? AS DECIMAL(30, 1)), s || ?1 FROM t",
                "SELECT SUM(d * ?), MAX(i - ?1) FROM t",
                "SELECT i FROM t GROUP BY i HAVING SUM(d) > ?",
                "SELECT x.id FROM (SELECT id, i + ? AS n FROM t) x WHERE n > 5",
            })
    void typeChangesBetweenExecutions(String template) throws SQLException {
        String sql = template.replaceAll("\\?(?!1)", "?1");
        List<Executable> checks = new ArrayList<>();
        try (PreparedStatement reused = database.millrace().prepareStatement(sql)) {
            for (int index = 0; index < NUMBERS.size(); index++) {
                Object value = NUMBERS.get(index);
                String what = sql + " with " + value
                        + (value == null ? "" : ", a " + value.getClass().getSimpleName());
                // The comment makes H2 prepare afresh, without the types of earlier values.
                Answer expected = Answer.of(database.h2(), sql + " -- " + index, value);
                reused.setObject(1, value);
                Answer actual = Answer.of(reused::executeQuery);
                Routing routing = Routing.last(database.millrace());
                checks.add(() -> actual.assertSameAs(expected, false, what));
                if (expected.failure().isEmpty() && value instanceof Number) {
                    checks.add(() -> routing.assertEngine(what));
                }
            }
        }
        assertAll(checks);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM t WHERE i = ANY(?)",
                "SELECT id FROM t WHERE id = ANY(?)",
                "SELECT id, d = ANY(?1), i <> ALL(?1), f > ALL(?1), NOT (i = ANY(?1)) FROM t"
            })
    void arraysOfAnyLengthAreBound(String sql) throws SQLException {
        List<Object[]> arrays = Arrays.asList(
                new Integer[] {2, 7},
                new Integer[] {3},
                new Integer[] {},
                new Long[] {2L, null},
                new Object[] {null},
                new Object[] {2, new BigDecimal("2.5")},
                new Double[] {2.5, 7.0},
                new String[] {"2", "3"},
                null);
        for (Object[] array : arrays) {
            database.assertSameInEngine(sql, (Object) array);
        }
    }

    @Test
    void rowsOfParametersAreCompared() throws SQLException {
        for (Object[] key :
                List.of(new Object[] {2, 2}, new Object[] {2.5, "1"}, new Object[] {3, null}, new Object[] {null, 4})) {
            database.assertSameInEngine("SELECT id FROM t WHERE (i, id) > (?, ?) ORDER BY i, id LIMIT 2", key);
            database.assertSameInEngine("SELECT id, (i, id) = (?1, ?2), (i, id) IN ((?1, ?2), (7, 1)) FROM t", key);
        }
    }

    @Test
    void constantsOfOtherClausesAreBound() throws SQLException {
        database.assertSameInEngine("SELECT SUM(x) FROM SYSTEM_RANGE(?, ? + 1)", 2.5, 9);
        database.assertSameInEngine(
                "SELECT PERCENTILE_CONT(?) WITHIN GROUP (ORDER BY d), LISTAGG(s, ?) FROM t", 0.4, "', '");
        database.assertSameInEngine("SELECT id FROM t JOIN (VALUES CAST(? AS INT), 2) v (i) USING (i)", "7");
        database.assertSameInEngine("SELECT id FROM t ORDER BY id FETCH FIRST ? PERCENT ROWS ONLY", 41);
        database.assertSameInEngine("SELECT id, ts AT TIME ZONE ? FROM t", "Asia/Tokyo");
        database.assertSame("SELECT * FROM (VALUES (?, 1), (2, ?))", 1, 2.5).assertH2("parameter", "VALUES");
    }

    /** An index serves the rare value; the common one makes H2 rerun the subquery for thousands of rows. */
    @Test
    void routeIsChosenForEachValue() throws SQLException {
        database.execute(
                "CREATE TABLE skewed (id INT PRIMARY KEY, k INT, n INT) AS SELECT x, CASE WHEN x > 3 THEN 0 ELSE x END, x % 500 FROM SYSTEM_RANGE(1, 20000)",
                "CREATE INDEX ON skewed (k)", "CREATE INDEX ON skewed (n)");
        Connection automatic = database.connect(";millrace.mode=auto");
        try (PreparedStatement statement = automatic.prepareStatement(
                "SELECT SUM((SELECT SUM(id) FROM skewed b WHERE b.n = a.n)) FROM skewed a WHERE k = ?")) {
            List<String> routes = new ArrayList<>();
            for (int key : new int[] {0, 1, 0}) {
                statement.setInt(1, key);
                statement.executeQuery().close();
                routes.add(Routing.last(automatic).route());
            }
            assertEquals(List.of("engine", "h2", "engine"), routes);
        }
    }

    @Test
    void rowLimitsAreBound() throws SQLException {
        String sql = "SELECT id FROM t ORDER BY id LIMIT ? OFFSET ?";
        database.assertSameInEngine(sql, 2, 1L);
        database.assertSameInEngine(sql, 0, 0);
        database.assertSame(sql, 2.5, "1");
        database.assertSameFailure(sql, -1, 0);
        database.assertSameFailure(sql, 1, null);
    }

    @Test
    void quotientByAParameterHasTheScaleOfH2() throws SQLException {
        database.assertSameInEngine("SELECT d / ? FROM t WHERE id = 1", 3);
    }

    @Test
    void typeOfABareParameterFollowsItsValue() throws SQLException {
        for (Object value : List.of(1, "one", new BigDecimal("1.50"), LocalDate.EPOCH)) {
            database.assertSame("SELECT id, ? FROM t", value);
        }
    }

    @Test
    void streamsAreBound() throws SQLException {

        try (PreparedStatement statement = database.millrace().prepareStatement("SELECT COUNT(*) FROM t WHERE s = ?")) {
            statement.setCharacterStream(1, new StringReader("2.5"));
            assertEquals(List.of("Long:1"), Answer.of(statement::executeQuery).rows());
            Routing.last(database.millrace());
        }
    }

    @Test
    void clearedParameterIsAnErrorEvenWithACachedPlan() throws SQLException {
        try (PreparedStatement statement = database.millrace().prepareStatement("SELECT SUM(i) FROM t WHERE id < ?")) {
            statement.setInt(1, 3);
            assertEquals(List.of("Long:9"), Answer.of(statement::executeQuery).rows());
            Routing.last(database.millrace()).assertEngine("the bound statement");
            statement.clearParameters();
            assertEquals("90012", Answer.of(statement::executeQuery).sqlState());
        }
    }
}
