package dev.millrace.tests.differential;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The aggregates that keep their rows: percentiles, MODE, lists and regressions, over the extreme values of each type. */
class OrderedAggregateTest {
    private static final String PERCENTILES = """
            MEDIAN(a), MEDIAN(DISTINCT a), MEDIAN(a) FILTER (WHERE id > 300),
            PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY a), PERCENTILE_CONT(0.250) WITHIN GROUP (ORDER BY a DESC),
            PERCENTILE_CONT(1) WITHIN GROUP (ORDER BY a), PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY a DESC),
            PERCENTILE_DISC(0.37) WITHIN GROUP (ORDER BY a), PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY a NULLS LAST),
            MODE(a), MODE() WITHIN GROUP (ORDER BY a DESC)""";

    private static final String LISTS = """
            LISTAGG(id, '?''') WITHIN GROUP (ORDER BY a DESC, id), STRING_AGG(id, '' ORDER BY a NULLS LAST),
            GROUP_CONCAT(id ORDER BY MOD(id, 3) DESC NULLS FIRST, a ASC SEPARATOR ' | '),
            LISTAGG(id) WITHIN GROUP (ORDER BY a) FILTER (WHERE id > 300),
            ARRAY_AGG(a), ARRAY_AGG(a ORDER BY id DESC) FILTER (WHERE MOD(id, 3) = 0), ARRAY_AGG(id ORDER BY a)""";

    @ParameterizedTest
    @EnumSource
    void everyType(TypeSample type) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_PARALLEL, type.table("sample"))) {
            database.execute("CREATE TABLE t (id INT PRIMARY KEY, g INT, a " + type.type() + ")", """
                    INSERT INTO t SELECT x * 100 + id, MOD(x * id + x / 2, 11), a FROM sample, SYSTEM_RANGE(1, 6)
                    WHERE MOD(x * 5 + id, 7) > 1""");
            if (type == TypeSample.REAL || type == TypeSample.DOUBLE) {
                database.assertSameInEngine(
                        "SELECT g, MODE(a), PERCENTILE_DISC(0.8) WITHIN GROUP (ORDER BY a) FROM t GROUP BY g");
                // H2 cannot interpolate these.
                database.execute("DELETE FROM t WHERE CAST(a AS VARCHAR) IN ('NaN', 'Infinity', '-Infinity')");
            }
            for (String calls : List.of(PERCENTILES, LISTS)) {
                database.assertSameInEngine("SELECT g, %s FROM t GROUP BY g".formatted(calls));
                database.assertSameInEngine("SELECT %s FROM t".formatted(calls));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "MOD(id, 3)", "MOD(id * 7, 400)", "id / 5"})
    void groupsOfEverySize(String key) throws SQLException {
        String table = """
                CREATE TABLE t (id INT PRIMARY KEY, a INT, d NUMERIC(9, 2), f DOUBLE, s VARCHAR) AS
                SELECT x, NULLIF(MOD(x * x * 31, 97), 5), NULLIF(MOD(x * 7919, 1009), 7) * 0.01, NULLIF(SIN(x / 2), 0),
                    NULLIF('s' || MOD(x * x, 23), 's4') FROM SYSTEM_RANGE(1, 1500)""";
        String texts = """
                LISTAGG(DISTINCT s, '/'), LISTAGG(DISTINCT s) WITHIN GROUP (ORDER BY s DESC), LISTAGG(DISTINCT a),
                LISTAGG(DISTINCT a) WITHIN GROUP (ORDER BY a), GROUP_CONCAT(s), MODE(s), MEDIAN(s), MEDIAN(d), MEDIAN(f),
                PERCENTILE_CONT(1e-1) WITHIN GROUP (ORDER BY COALESCE(d, 0))""";
        String regressions = Stream.of(
                        "COVAR_POP COVAR_SAMP CORR REGR_SLOPE REGR_INTERCEPT REGR_R2 REGR_SXX REGR_SYY REGR_SXY REGR_COUNT REGR_AVGX REGR_AVGY"
                                .split(" "))
                .map("%s(f, d), %<s(a, a), %<s(id / 500, a) FILTER (WHERE d > 1)"::formatted)
                .collect(Collectors.joining(", "));
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.SMALL_PARALLEL, table)) {
            for (String calls : List.of(PERCENTILES, LISTS, texts, "LISTAGG(DISTINCT s, '-')", regressions)) {
                database.assertSameInEngine("SELECT %s FROM t GROUP BY %s".formatted(calls, key));
            }
            database.assertSameInEngine("SELECT %s, %s FROM t WHERE a > 100".formatted(PERCENTILES, LISTS));
        }
    }

    @Test
    void keyThatAnotherDeterminesStillSorts() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.TINY_SERIAL,
                "CREATE TABLE t (id INT PRIMARY KEY, a INT) AS SELECT x, MOD(x, 4) FROM SYSTEM_RANGE(1, 9)")) {
            database.assertSameInEngine("""
                    SELECT p.id, p.a, LISTAGG(c.id) WITHIN GROUP (ORDER BY p.a, c.id DESC), COVAR_POP(c.id, p.a)
                    FROM t p JOIN t c ON c.a = p.a GROUP BY p.id, p.a""");
        }
    }
}
