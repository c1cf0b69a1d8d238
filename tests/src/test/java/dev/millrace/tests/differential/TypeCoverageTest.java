package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import dev.millrace.tests.harness.TypeExamples;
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
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = TypeExamples.CSV)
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
            database.assertRunsWereMerged();
        }
    }
}
