package dev.millrace.tests.differential;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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
            }
        }
    }
}
