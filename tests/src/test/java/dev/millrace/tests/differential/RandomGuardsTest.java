package dev.millrace.tests.differential;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Random nests of guards and subqueries over NULLs. A guard that lets too few rows through gives a wrong answer here. */
class RandomGuardsTest {
    private static final int QUERIES = Integer.getInteger("fuzz.count", 80);

    private static final List<String> TABLES = List.of(
            "t",
            "t",
            "(SELECT x.id, x.a, y.c b FROM t x LEFT JOIN u y ON y.id = x.a) t",
            "(SELECT MIN(id) id, a, SUM(b) b FROM t GROUP BY a) t",
            "(SELECT id, a, (SELECT MAX(c) FROM u WHERE u.id < x.id) b FROM t x) t");

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @Test
    void answersAreThoseOfH2() throws SQLException {
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.DEFAULT,
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT) AS SELECT x, NULLIF(MOD(x, 5), 2),"
                        + " NULLIF(MOD(x * 3, 7), 1) FROM SYSTEM_RANGE(1, 35)",
                "CREATE TABLE u (id INT PRIMARY KEY, a INT, c INT) AS SELECT x, NULLIF(MOD(x, 4), 3),"
                        + " NULLIF(MOD(x * 5, 6), 4) FROM SYSTEM_RANGE(1, 9)")) {
            for (int query = 0; query < QUERIES; query++) {
                database.assertSameInEngine(query());
            }
        }
    }

    private String query() {
        String from = " FROM " + TABLES.get(random.nextInt(TABLES.size()));
        return oneOf(List.of(
                () -> "SELECT id, " + number(3) + from,
                () -> "SELECT id, " + condition(3) + from,
                () -> "SELECT id, " + number(1) + from + " WHERE " + condition(3),
                () -> "SELECT SUM(" + number(2) + "), COUNT(*) FILTER (WHERE t.a = 1 OR " + condition(2) + ")" + from));
    }

    private String number(int depth) {
        if (depth == 0) {
            return oneOf(List.of(
                    this::column,
                    this::column,
                    () -> "(SELECT " + word("MIN(c)", "COUNT(c)") + rows() + ")",
                    () -> "(SELECT c" + rows() + " ORDER BY u.id DESC LIMIT 1)"));
        }
        return oneOf(List.of(
                () -> "COALESCE(" + number(depth - 1) + ", " + number(depth - 1) + ")",
                () -> "NULLIF(" + number(depth - 1) + ", " + number(0) + ")",
                () -> "CASE WHEN %s THEN %s WHEN %s THEN %s ELSE %s END"
                        .formatted(condition(depth - 1), number(0), condition(0), column(), number(depth - 1))));
    }

    private String condition(int depth) {
        if (depth == 0) {
            return oneOf(List.of(
                    () -> column() + word(" = ", " > ", " <> ") + random.nextInt(8),
                    () -> column() + word(" IS NULL", " IS NOT NULL"),
                    () -> column() + " < " + number(0),
                    () -> "EXISTS (SELECT 1" + rows() + ")",
                    () -> column() + word(" IN", " NOT IN", " > ALL", " < ANY") + " (SELECT c" + rows() + ")"));
        }
        return oneOf(List.of(
                () -> "(" + condition(depth - 1) + word(" AND ", " OR ") + condition(depth - 1) + ")",
                () -> "(" + condition(0) + word(" AND ", " OR ") + condition(depth - 1) + ")",
                () -> "(NOT (" + condition(depth - 1) + "))",
                () -> "((" + condition(depth - 1) + ") IS " + word("NULL", "NOT FALSE") + ")"));
    }

    private String rows() {
        return " FROM u WHERE "
                + word(
                        "u.id > 6",
                        "u.a = t.a",
                        "u.id < t.b",
                        "u.a = t.a AND u.id <> t.id",
                        "u.a = t.b AND (u.c > 2 OR EXISTS (SELECT 1 FROM u v WHERE v.c > u.id))");
    }

    private String column() {
        return word("t.a", "t.b");
    }

    private String word(String... words) {
        return words[random.nextInt(words.length)];
    }

    private String oneOf(List<Supplier<String>> forms) {
        return forms.get(random.nextInt(forms.size())).get();
    }
}
