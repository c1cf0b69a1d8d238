package dev.millrace.tests.routing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated SQL runs in the engine up to the documented limits, and goes to H2 unplanned past them. */
class LimitsTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT,
            "CREATE TABLE t (id INT PRIMARY KEY, g INT, s VARCHAR) AS SELECT x, MOD(x, 7), 's' || x FROM SYSTEM_RANGE(1, 20)");

    LimitsTest() throws SQLException {}

    static List<Arguments> limits() {
        return List.of(
                limit("levels of nesting", 100, n -> "SELECT " + "(1 + ".repeat(n) + "g" + ")".repeat(n) + " FROM t"),
                limit(
                        "tables in one join",
                        128,
                        n -> "SELECT COUNT(*) FROM t t0 "
                                + repeated(n - 1, " ", i -> "LEFT JOIN t t%d ON t%<d.id = t%d.g".formatted(i + 1, i))),
                limit(
                        "branches of UNION",
                        1000,
                        n -> repeated(n, " UNION ", i -> "SELECT g + " + i + " FROM t WHERE id = 3")),
                limit("SELECTs", 200, n -> repeated(n, " EXCEPT ", i -> "SELECT id + " + i + " FROM t")),
                limit(
                        "literals",
                        250_000,
                        n -> "SELECT id FROM t WHERE id IN (" + repeated(n, ",", i -> "" + 3 * i) + ")"),
                limit(
                        "conditions",
                        10_000,
                        n -> "SELECT id FROM t WHERE " + repeated(n + 1, " AND ", i -> "id <> " + 3 * i)),
                limit("operators", 250, n -> "SELECT " + repeated(n + 1, " + ", i -> "g") + " FROM t"),
                limit("characters", 4_000_000, n -> String.format("%-" + n + "s", "SELECT SUM(g) FROM t")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("limits")
    void limitIsExact(String what, int most, IntFunction<String> query) throws SQLException {
        database.assertSame(query.apply(most)).assertEngine(most + " " + what);
        database.assertSame(query.apply(most + 1)).assertH2(what, "one more");
    }

    @Test
    void longListKeepsEachKindOfItem() throws SQLException {
        String strings = repeated(40, ", ", i -> "'s" + 2 * i + "'");
        database.assertSameInEngine("SELECT id FROM t WHERE s IN (" + strings + ", 'it''s')");
        database.assertSameInEngine(
                "SELECT id NOT IN (" + repeated(40, ", ", i -> i + ".5") + ", 3, 9000000000) FROM t");
        database.assertSameInEngine("SELECT id IN (" + repeated(40, ", ", i -> "-" + i) + ", g, NULL) FROM t");
        database.assertSameInEngine(
                "SELECT id FROM t WHERE id > ? AND id IN (" + repeated(40, ", ", i -> "?") + ")",
                IntStream.rangeClosed(0, 40).mapToObj(i -> 3 * i + 4).toArray());
    }

    @Test
    void chainOfMixedUnionsKeepsItsDuplicatesAndTypes() throws SQLException {
        List<String> branches = List.of("SELECT g FROM t", "SELECT id FROM t", "SELECT g * 1.5 FROM t");
        List<String> operators = List.of(" UNION ", " UNION ALL ", " EXCEPT ");
        for (int choice = 0; choice < 27; choice++) {
            database.assertSameInEngine(branches.get(0) + operators.get(choice % 3) + branches.get(1)
                    + operators.get(choice / 3 % 3) + branches.get(2) + operators.get(choice / 9) + "SELECT 1.0");
        }
    }

    @Test
    void timeOutStopsThePlanning() throws SQLException {
        Sql.execute(database.millrace(), "SET QUERY_TIMEOUT 1");
        String sql = repeated(900, " UNION ALL ", i -> "SELECT g + " + i + " FROM t");
        assertEquals("57014", Answer.of(database.millrace(), sql).sqlState());
        assertEquals(0, database.engine().store().totalBytes());
        Sql.execute(database.millrace(), "SET QUERY_TIMEOUT 0");
        database.assertSameInEngine("SELECT SUM(g) FROM t");
    }

    private static Arguments limit(String what, int most, IntFunction<String> query) {
        return Arguments.of(what, most, query);
    }

    private static String repeated(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }
}
