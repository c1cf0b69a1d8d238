package dev.millrace.tests.differential;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows over partitions of every size and type, and the filters on ranks that let them drop rows early. */
class WindowTest {
    private static final String TABLE = """
            CREATE TABLE t (id INT PRIMARY KEY, a INT, d NUMERIC(9, 2), s VARCHAR) AS
            SELECT x, NULLIF(MOD(x * x * 31, 97), 5), NULLIF(MOD(x * 7919, 1009), 7) * 0.01, NULLIF('s' || MOD(x * x, 23), 's4')
            FROM SYSTEM_RANGE(1, 1000)""";

    private static final String FUNCTIONS = """
            ROW_NUMBER() OVER w, RANK() OVER w, DENSE_RANK() OVER w, PERCENT_RANK() OVER w, CUME_DIST() OVER w, NTILE(4) OVER w,
            LAG(d) OVER w, LEAD(s, 2) IGNORE NULLS OVER w, LAG(d, MOD(id, 3), id) OVER w, LEAD(s, 1, 'none') OVER w,
            LAST_VALUE(s) OVER w, SUM(d) OVER w, SUM(a) OVER w, AVG(d) OVER w, COUNT(s) OVER w, MIN(s) OVER w, MAX(d) OVER w,
            MAX(a) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING), MIN(d) OVER (w ROWS 2 PRECEDING),
            SUM(d) OVER (w GROUPS BETWEEN 1 FOLLOWING AND 2 FOLLOWING)""";

    @ParameterizedTest
    @ValueSource(strings = {"", "PARTITION BY id / 2000", "PARTITION BY s", "PARTITION BY MOD(id * 7, 300), a > 50"})
    void partitionsOfEverySize(String partition) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.SMALL_PARALLEL, TABLE)) {
            database.assertSameInOrder(
                            "SELECT id, %s FROM t WINDOW w AS (%s ORDER BY a DESC)".formatted(FUNCTIONS, partition))
                    .assertEngine("functions");
            database.assertSameInEngine(
                    "SELECT id, MEDIAN(d) OVER (%s), SUM(d) OVER (%<s) FROM t".formatted(partition));
            database.assertSameInEngine(
                    "SELECT %s FROM t WHERE a > 100 WINDOW w AS (%s ORDER BY a)".formatted(FUNCTIONS, partition));
            for (String filter :
                    List.of("n = 1", "n <= 7", "r < 4", "r = 3 AND n > 3", "k <= 2", "n < 0", "n <= 1 OR a = 3")) {
                database.assertSameInEngine("""
                        SELECT * FROM (SELECT id, a, s, ROW_NUMBER() OVER w n, RANK() OVER w r, DENSE_RANK() OVER w k FROM t
                        WINDOW w AS (%s ORDER BY a DESC NULLS FIRST)) WHERE %s""".formatted(partition, filter));
            }
            database.assertSameInEngine(
                    "SELECT id, LEAD(id) OVER w FROM t WINDOW w AS (%s ORDER BY d, id) QUALIFY ROW_NUMBER() OVER w <= 2"
                            .formatted(partition));
        }
    }

    @ParameterizedTest
    @EnumSource
    void keysOfEveryType(TypeSample type) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_PARALLEL, type.table("sample"))) {
            database.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, g INT, a " + type.type() + ")",
                    "INSERT INTO t SELECT x * 100 + id, MOD(x + id, 3), a FROM sample, SYSTEM_RANGE(1, 5)");
            database.assertSameInEngine("""
                    SELECT id, ROW_NUMBER() OVER (PARTITION BY a ORDER BY id DESC), RANK() OVER (PARTITION BY g ORDER BY a),
                        LAG(a) OVER (PARTITION BY g ORDER BY id) FROM t""");
            database.assertSameInEngine("SELECT id FROM t QUALIFY RANK() OVER (PARTITION BY g ORDER BY a DESC) <= 3");
            database.assertSameInEngine(
                    "SELECT g, COUNT(DISTINCT a), COUNT(DISTINCT id / 200), COUNT(*) FROM t GROUP BY g");
        }
    }
}
