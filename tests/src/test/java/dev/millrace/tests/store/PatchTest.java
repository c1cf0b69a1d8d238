package dev.millrace.tests.store;

import dev.millrace.planner.expression.Lists;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Patched segments hold exactly H2's values, whether the new ones fit the old encoding or force another. */
class PatchTest {
    private static final int ROWS = 700;
    private static final int STEPS = 40;

    /** The first value fills the table. The others are wider, lower, or equal in value but not in form. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            BIGINT         | MOD(id, 9); 255; 256; 65536; 2147483648; -1; 9223372036854775807; -9223372036854775808
            DECIMAL(30, 2) | id * 0.01; 0; -5.5; 1e15; 1e25
            DECFLOAT       | 1; 1.5; CAST('NaN' AS DECFLOAT)
            DOUBLE         | 0; 1e300; -0.5; CAST('-Infinity' AS DOUBLE)
            TIMESTAMP      | TIMESTAMP '2020-01-01 00:00:00'; TIMESTAMP '2020-01-01 00:00:01'; TIMESTAMP '9999-01-01 00:00:00'
            VARCHAR        | 'v' || MOD(id, 250); 'w' || id; 'V1'; ''
            VARBINARY      | X'01'; X'0100'; X''
            """)
    void columnMatchesH2AfterEveryChange(String type, String values) throws SQLException {
        List<String> choices = Lists.append(List.of(values.split("; ")), "NULL");
        Random random = new Random(type.hashCode());
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.SMALL_PARALLEL,
                "CREATE TABLE t (id INT PRIMARY KEY, v " + type + ")",
                "INSERT INTO t SELECT id, " + choices.get(0) + " FROM SYSTEM_RANGE(1, " + ROWS + ") AS r (id)")) {
            for (int step = 0; step < STEPS; step++) {
                String value = choices.get(random.nextInt(choices.size()));
                int from = random.nextInt(ROWS + 50);
                int to = from + random.nextInt(random.nextInt(6) == 0 ? 300 : 3);
                database.execute(
                        random.nextInt(4) == 0
                                ? "DELETE FROM t WHERE id BETWEEN " + from + " AND " + to
                                : "MERGE INTO t SELECT id, %s FROM SYSTEM_RANGE(%d, %d) AS r (id)"
                                        .formatted(value, from, to));
                database.assertSameInEngine("SELECT id, v FROM t ORDER BY id");
                // Segments are skipped by their bounds, which a patch has to widen.
                database.assertSameInEngine("SELECT COUNT(*) FROM t WHERE v IS NOT DISTINCT FROM " + value);
                database.assertSameInEngine("SELECT COUNT(*) FROM t WHERE v >= " + value + " OR v IS NULL");
            }
        }
    }
}
