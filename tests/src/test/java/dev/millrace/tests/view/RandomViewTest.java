package dev.millrace.tests.view;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.expression.Lists;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random views and queries, made of the same few parts so that many match, over tables that keep changing. */
class RandomViewTest {
    private static final int VIEWS = 25;
    private static final int QUERIES_PER_VIEW = 12;

    private static final List<String> SOURCES = List.of(
            "f",
            "f JOIN d ON f.k = d.id",
            "f JOIN f o ON f.a = o.id",
            "d JOIN f ON d.id = f.k JOIN d other ON other.w = f.a");
    private static final List<String> KEYS = List.of("f.a", "f.b", "f.k", "f.s", "f.a + f.b");
    private static final List<String> CONDITIONS = List.of(
            "f.a > 1",
            "f.a >= 1",
            "f.a BETWEEN 2 AND 3",
            "f.a IN (1, 3)",
            "f.a <> 2",
            "f.b IS NULL",
            "f.b IS NOT NULL",
            "f.b < 2",
            "f.a = f.b",
            "f.a < f.b",
            "f.s LIKE 's1%'",
            "f.k = 2",
            "(f.a > 1 OR f.b IS NULL)");
    private static final List<String> AGGREGATES = List.of(
            "COUNT(*)",
            "COUNT(f.x)",
            "COUNT(f.b)",
            "SUM(f.x)",
            "AVG(f.x)",
            "MIN(f.x)",
            "MAX(f.b)",
            "SUM(f.b)",
            "COUNT(DISTINCT f.b)");

    /** A query block; it groups if it has aggregates. */
    private record Block(String source, List<String> conditions, List<String> keys, List<String> aggregates) {
        String sql() {
            List<String> items = Lists.concat(keys, aggregates);
            String list = IntStream.range(0, items.size())
                    .mapToObj(index -> items.get(index) + " c" + index)
                    .collect(Collectors.joining(", "));
            return "SELECT " + (items.isEmpty() ? "1 one" : list) + " FROM " + source
                    + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
                    + (keys.isEmpty() || aggregates.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void answersAreThoseOfH2(long seed) throws SQLException {
        Random random = new Random(seed);
        try (TestDatabase database = TestDatabase.inMemory(
                EngineVariant.TINY_PARALLEL,
                "CREATE TABLE d (id INT PRIMARY KEY, w INT) AS VALUES (0, 1), (1, 1), (2, NULL), (3, 2)",
                "CREATE TABLE f (id INT PRIMARY KEY, k INT REFERENCES d, a INT, b INT, s VARCHAR, x NUMERIC(6, 2))",
                "SET REFERENTIAL_INTEGRITY FALSE")) {
            for (int row = 0; row < 60; row++) {
                database.execute(write(random));
            }
            Sql.execute(database.millrace(), "SET MILLRACE materialize = 'v'");
            int answered = 0;
            for (int round = 0; round < VIEWS; round++) {
                Block view = view(random);
                database.execute("CREATE OR REPLACE VIEW v AS " + view.sql());
                for (int count = 0; count < QUERIES_PER_VIEW; count++) {
                    String sql = query(view, random).sql() + " /* beside "
                            + view.sql().replace("*)", "1)") + " */";
                    database.assertSameInEngine(sql);
                    answered += Explained.of(database.millrace(), sql).reads("v") ? 1 : 0;
                    if (random.nextInt(3) == 0) {
                        database.execute(write(random));
                    }
                }
            }
            assertTrue(answered > VIEWS * QUERIES_PER_VIEW / 5, "the view answered only " + answered);
        }
    }

    private static Block view(Random random) {
        return new Block(
                SOURCES.get(random.nextInt(SOURCES.size())),
                some(CONDITIONS, 0.07, random),
                some(KEYS, 0.75, random),
                random.nextInt(4) == 0 ? List.of() : some(AGGREGATES, 0.8, random));
    }

    private static Block query(Block view, Random random) {
        return new Block(
                random.nextInt(4) == 0 ? SOURCES.get(random.nextInt(SOURCES.size())) : view.source(),
                Lists.union(some(view.conditions(), 0.7, random), some(CONDITIONS, 0.1, random)),
                some(random.nextInt(4) == 0 ? KEYS : view.keys(), random.nextBoolean() ? 0.3 : 0.9, random),
                some(AGGREGATES, view.aggregates().isEmpty() ? 0.05 : 0.2, random));
    }

    private static List<String> some(List<String> parts, double share, Random random) {
        return Lists.filter(parts, part -> random.nextDouble() < share);
    }

    /** Some keys have no parent. */
    private static String write(Random random) {
        return "MERGE INTO f VALUES (%d, %s, %s, %s, 's' || %s, %s / 7.0)"
                .formatted(
                        random.nextInt(50),
                        value(5, random),
                        value(5, random),
                        value(4, random),
                        value(3, random),
                        value(900, random));
    }

    private static String value(int bound, Random random) {
        return random.nextInt(6) == 0 ? "NULL" : Integer.toString(random.nextInt(bound));
    }
}
