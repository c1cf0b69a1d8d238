package dev.millrace.tests.differential;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates over values at the limits of their accumulators. */
class AggregateTest {
    /** H2 sums the digits that a double prints as. The engine skips the printing below 1e11 with four decimals. */
    enum Doubles {
        AMOUNTS(random -> random.nextInt(-1_000_000, 1_000_000) / 100.0),
        WHOLE_HUNDREDS(random -> random.nextInt(5) * 100),
        FIFTEEN_DIGITS(random -> random.nextLong(-999_999_999_999_999L, 999_999_999_999_999L) / 1e4),
        AROUND_THE_LIMIT(random -> (1e15 + random.nextInt(-20, 5)) / 1e4),
        NEXT_TO_AMOUNTS(random -> Math.nextUp(random.nextInt(1_000_000) / 100.0)),
        SOMETIMES_FIVE_DECIMALS(random -> random.nextInt(100_000) / (random.nextInt(10) == 0 ? 1e5 : 1e2)),
        ANY_MAGNITUDE(random -> random.nextGaussian() * Math.pow(10, random.nextInt(-40, 40))),
        SEVENTEEN_DIGITS(random -> random.nextGaussian() * Math.pow(10, random.nextInt(-4, 15))),
        NEAR_THE_TOP_OF_128_BITS(random -> 9e14 + random.nextDouble() * 9e13),
        CANCELLING(random -> new double[] {1e16, -1e16, 0.1, 2e23, -2e23, 0}[random.nextInt(6)]);

        private final ToDoubleFunction<Random> generator;

        Doubles(ToDoubleFunction<Random> generator) {
            this.generator = generator;
        }
    }

    @ParameterizedTest
    @EnumSource
    void sumsOfDoubles(Doubles doubles) throws SQLException {
        Random random = new Random(doubles.ordinal());
        try (TestDatabase database = TestDatabase.inMemory(
                        EngineVariant.TINY_PARALLEL, "CREATE TABLE t (g INT, f DOUBLE PRECISION)");
                PreparedStatement insert = database.h2().prepareStatement("INSERT INTO t VALUES (?, ?)")) {
            for (int row = 0; row < 600; row++) {
                insert.setInt(1, random.nextInt(150));
                insert.setObject(2, random.nextInt(10) == 0 ? null : doubles.generator.applyAsDouble(random));
                insert.execute();
            }
            for (ConnectionPair pair : List.of(database, database.through(EngineVariant.DEFAULT))) {
                pair.assertSameInEngine("SELECT SUM(f), AVG(f), SUM(ABS(f)), SUM(DISTINCT f) FROM t");
                pair.assertSameInEngine("SELECT g, SUM(f), AVG(f), SUM(f * 3), SUM(f) / 7 FROM t GROUP BY g");
            }
            database.assertRunsWereMerged();
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "TINYINT",
                "SMALLINT",
                "INTEGER",
                "BIGINT",
                "MONEY",
                "LONG_DECIMAL",
                "FRACTION",
                "WIDE_DECIMAL",
                "DECFLOAT"
            })
    void sumsBeyondTheRangeOfALong(TypeSample type) throws SQLException {
        try (TestDatabase database = repeated(type)) {
            for (ConnectionPair pair : List.of(database, database.through(EngineVariant.DEFAULT))) {
                pair.assertSameInEngine("SELECT g, SUM(a), AVG(a), SUM(DISTINCT a) FROM t GROUP BY g");
                pair.assertSameInEngine("SELECT SUM(a), AVG(a), SUM(a) FILTER (WHERE a < 0), AVG(DISTINCT a) FROM t");
            }
            database.assertRunsWereMerged();
        }
    }

    @ParameterizedTest
    @EnumSource
    void groupingAndOrderOfEveryType(TypeSample type) throws SQLException {
        try (TestDatabase database = repeated(type)) {
            for (ConnectionPair pair : List.of(database, database.through(EngineVariant.DEFAULT))) {
                pair.assertSameInOrder("SELECT a, COUNT(*), COUNT(a) FROM t GROUP BY a")
                        .assertEngine("grouping");
                pair.assertSameInOrder("SELECT DISTINCT a, g / 2 FROM t").assertEngine("distinct");
                pair.assertSameInEngine("SELECT g / 3, COUNT(DISTINCT a) FROM t GROUP BY g / 3");
                // H2 pads the MIN of a CHAR only if an index answers, so that one is left to it.
                if (type != TypeSample.CHAR) {
                    pair.assertSameInEngine("SELECT g / 3, MIN(a), MAX(a) FROM t GROUP BY g / 3");
                }
                pair.assertSameInEngine("SELECT a FROM sample ORDER BY a DESC NULLS FIRST");
                pair.assertSameInEngine("SELECT id, a FROM t ORDER BY a NULLS LAST, id DESC LIMIT 45");
            }
            database.assertRunsWereMerged();
        }
    }

    /** Each branch of the union is a run of its own, so the borders between runs do not depend on timing. */
    @ParameterizedTest
    @ValueSource(strings = {"0 20 40", "0 22 41", "0 21 22 23 40", "30 0 15", "0 30 15", "0 2 3 45"})
    void runsWithAscendingKeysShareOnlyTheirBorders(String starts) throws SQLException {
        List<Integer> firstIds =
                Stream.of(starts.split(" ")).map(Integer::valueOf).toList();
        String runs = firstIds.stream()
                .map(first -> "SELECT * FROM t WHERE id >= %d AND id < %d"
                        .formatted(
                                first,
                                firstIds.stream()
                                        .filter(id -> id > first)
                                        .min(Integer::compare)
                                        .orElse(60)))
                .collect(Collectors.joining(" UNION ALL "));
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.TINY_SERIAL,
                "CREATE TABLE t (id INT PRIMARY KEY, g INT, n NUMERIC(9, 2), s VARCHAR)",
                "INSERT INTO t SELECT x, NULLIF(x / 4, 0), NULLIF(MOD(x * 7, 11), 3), 's' || MOD(x, 9) FROM SYSTEM_RANGE(0, 59)")) {
            for (String calls : List.of("COUNT(*), COUNT(n), SUM(n), AVG(n), MIN(s), MAX(n)", "MEDIAN(n), SUM(n)")) {
                for (String key : List.of("g", "id / 4", "CAST(id / 4 AS VARCHAR)")) {
                    database.assertSameInEngine("SELECT %s, %s FROM (%s) GROUP BY %1$s".formatted(key, calls, runs));
                }
            }
        }
    }

    /** With batches of three rows, a piece is full at 48 groups. */
    @ParameterizedTest
    @ValueSource(
            strings = {"id", "id / 2", "MOD(id / 2, 130)", "MOD(id, 48)", "CASE WHEN id = 333 THEN 7 ELSE id / 2 END"})
    void longRunOfAscendingKeysIsKeptInPieces(String key) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.TINY_SERIAL,
                "CREATE TABLE t (id INT PRIMARY KEY, n INT) AS SELECT x, NULLIF(MOD(x, 5), 0) FROM SYSTEM_RANGE(0, 400)")) {
            for (ConnectionPair pair : List.of(database, database.through(EngineVariant.TINY_PARALLEL))) {
                pair.assertSameInEngine("SELECT %s, COUNT(*), SUM(n), MAX(n) FROM t GROUP BY %1$s".formatted(key));
                pair.assertSameInEngine("SELECT %s, LISTAGG(id) FROM t GROUP BY %1$s".formatted(key));
            }
            database.assertRunsWereMerged();
        }
    }

    @Test
    void keysFromADictionaryMeetEqualOnesFromElsewhere() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.SMALL_PARALLEL,
                "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR, b VARCHAR, c CHAR(4))",
                // The first segments have few values, and so use the dictionary. The last does not.
                """
                INSERT INTO t SELECT x, NULLIF('k' || MOD(x, CASE WHEN x < 512 THEN 5 ELSE 999 END), 'k0'),
                    'k' || MOD(x + 3, 7), MOD(x, 3) FROM SYSTEM_RANGE(0, 1100)""")) {
            database.assertSameInEngine("SELECT a, COUNT(*) FROM t GROUP BY a");
            database.assertSameInEngine(
                    "SELECT k, COUNT(*) FROM (SELECT a k FROM t WHERE id < 500 UNION ALL SELECT b FROM t) GROUP BY k");
            database.assertSameInEngine("SELECT COUNT(*) FROM t x JOIN t y ON x.a = y.b AND x.id < 40");

            database.execute("SET MODE MySQL", "UPDATE t SET b = 'new' WHERE MOD(id, 2) = 0");
            database.assertSameInEngine("SELECT COUNT(*), MIN(id) FROM t GROUP BY c");
            database.assertRunsWereMerged();
        }
    }

    /** A table t with each sample twenty times over, and the sample's number in g. */
    private static TestDatabase repeated(TypeSample type) throws SQLException {
        TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_PARALLEL, type.table("sample"));
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, g INT, a " + type.type() + ")",
                "INSERT INTO t SELECT x * 100 + id, id, a FROM sample, SYSTEM_RANGE(1, 20)");
        return database;
    }

    @Test
    void sumOfQuotientsKeepsTheirDigitsAndScale() throws SQLException {
        try (TestDatabase prices = TestDatabase.inMemory(
                EngineVariant.TINY_PARALLEL,
                "CREATE TABLE p (g INT, n NUMERIC(7, 2)) AS SELECT MOD(x, 4), NULLIF(x * 1.37, 5.48) FROM SYSTEM_RANGE(1, 7)")) {
            for (String divisor : List.of("2", "-8", "100", "0.04", "1024", "3", "2.50", "4000000000")) {
                prices.assertSameInEngine(
                        "SELECT g, SUM(n / %s), SUM(CASE WHEN g < 2 THEN n ELSE 1 END / %<s) FROM p GROUP BY g"
                                .formatted(divisor));
                prices.assertSameInEngine("SELECT SUM(n / " + divisor + ") FROM p WHERE g > 5");
                prices.assertSameInEngine(
                        "SELECT SUM(MOD(n, 2.) / %s), SUM(m / %<s) FROM (SELECT n, MOD(n * n, 1.5) AS m FROM p LIMIT 9)"
                                .formatted(divisor));
            }
        }
    }
}
