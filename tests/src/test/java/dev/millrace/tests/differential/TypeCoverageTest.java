package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every type as a carried value and as a key. Each has a value twice, a NULL, and where it can, two that are equal but differ. */
class TypeCoverageTest {
    private static final List<String> QUERIES = List.of(
            "SELECT id, v FROM t ORDER BY v, id",
            "SELECT id, v FROM t ORDER BY v DESC NULLS FIRST, id LIMIT 3",
            "SELECT COUNT(*), MIN(id) FROM t GROUP BY v",
            "SELECT v FROM t GROUP BY v ORDER BY v",
            "SELECT DISTINCT v FROM t ORDER BY v",
            "SELECT COUNT(v), COUNT(DISTINCT v), MODE(id) FROM t WHERE v IS NOT NULL",
            "SELECT a.id, b.id, b.v FROM t a LEFT JOIN t b ON a.v = b.v",
            "SELECT a.id, b.id FROM t a JOIN t b ON a.v < b.v",
            "SELECT a.id, b.id FROM t a JOIN t b ON a.v IS NOT DISTINCT FROM b.v",
            "SELECT id FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.v = a.v AND b.id < a.id)",
            "SELECT id, (SELECT v FROM t b WHERE b.id = a.id + 1) FROM t a",
            "SELECT id, RANK() OVER (ORDER BY v), COUNT(*) OVER (PARTITION BY v), LAG(v) OVER (ORDER BY id) FROM t",
            "SELECT id, CASE WHEN id > 2 THEN v END, NULLIF(v, (SELECT v FROM t WHERE id = 1)) FROM t",
            "SELECT id FROM t WHERE v >= (SELECT v FROM t WHERE id = 2)",
            "SELECT ARRAY_AGG(v ORDER BY id DESC) FROM t",
            "SELECT v FROM t WHERE id < 3 UNION ALL SELECT v FROM t",
            "SELECT COUNT(*) FROM (SELECT v FROM t EXCEPT SELECT v FROM t WHERE id = 1)");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TINYINT | -128, 127, 0
            SMALLINT | -32768, 32767, 0
            INTEGER | -2147483648, 2147483647, 0
            BIGINT | -9223372036854775808, 9223372036854775807, 0
            NUMERIC(100, 40) | 1e59, -1e-40, 1
            NUMERIC(5) | 99999, -1, 0
            REAL | 'NaN', 0.1, '-Infinity'
            DOUBLE PRECISION | 'NaN', 0.1, '-Infinity'
            DECFLOAT | 1e100, 0.10, -1e-100
            CHAR(3) | 'a', 'a b', ''
            VARCHAR | 'a', 'a ', 'A'
            VARCHAR_IGNORECASE | 'a', 'B', 'A'
            BOOLEAN | TRUE, FALSE, FALSE
            DATE | '2020-02-29', '-0001-01-01', '9999-12-31'
            TIME(9) | '00:00:00', '23:59:59.999999999', '12:00:00'
            TIME WITH TIME ZONE | '12:00:00+01', '10:00:00-05', '11:00:00Z'
            TIMESTAMP(9) | '2020-02-29 12:00:00.000000001', '0001-01-01 00:00:00', '2020-02-29 12:00:00'
            TIMESTAMP WITH TIME ZONE | '2020-01-01 12:00:00+01', '2020-01-01 10:00:00-05', '2020-01-01 11:00:00Z'
            INTERVAL YEAR TO MONTH | '1-2', '-1-0', '0-0'
            INTERVAL DAY TO SECOND | '1 02:03:04.5', '-0 00:00:01', '0 00:00:00'
            UUID | 'ffffffff-0000-0000-0000-000000000000', '00000000-0000-0000-8000-000000000000', '70000000-0000-0000-0000-000000000000'
            ENUM('z', 'a', 'm') | 'a', 'z', 'm'
            BINARY(2) | X'ff', X'0100', X'01'
            VARBINARY | X'ff', X'0100', X'01'
            JSON | JSON '{"a": 1}', JSON 'null', JSON '[1]'
            INTEGER ARRAY | ARRAY[1, NULL], ARRAY[], ARRAY[1]
            """)
    void isCarriedAndServesAsAKey(String type, String values) throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.TINY_PARALLEL,
                "CREATE TABLE t (id INT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, v " + type + ")")) {
            database.execute(
                    "INSERT INTO t (v) VALUES " + values + ", NULL", "INSERT INTO t (v) SELECT v FROM t WHERE id <> 2");
            List<String> queries = new ArrayList<>(QUERIES);
            queries.addAll(
                    type.endsWith("ARRAY")
                            ? List.of()
                            : List.of(
                                    "SELECT id, v IN (SELECT v FROM t WHERE id < 3), v NOT IN (SELECT v FROM t WHERE id > 2) FROM t"));
            queries.addAll(type.startsWith("CHAR") ? List.of() : List.of("SELECT MIN(v), MAX(v) FROM t"));
            assertAll(queries.stream().map(query -> (Executable) () -> database.assertSameInEngine(query)));
        }
    }
}
