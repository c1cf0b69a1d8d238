package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.planner.expression.Lists;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Random joins over skewed keys, in random orders and with random build sides, under groupings and subqueries. */
class JoinReductionTest {
    private static final int QUERIES = Integer.getInteger("fuzz.count", 120);
    private static final int TABLES = 4;
    private static final List<String> KEYS = List.of("j", "k", "k", "id", "s", "d");
    private static final List<String> COLUMNS = List.of("j", "k", "id", "s", "d", "v");

    @Test
    void answersAreThoseOfH2() throws SQLException {
        Random random = new Random(Long.getLong("fuzz.seed", 1));
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_PARALLEL)) {
            for (int table = 0; table < TABLES; table++) {
                create(database, "t" + table, 6 + 12 * table, random);
            }
            for (int query = 0; query < QUERIES; query++) {
                database.assertSameInEngine(query(random));
            }
        }
    }

    @Test
    void lastPageOfADistinctContinuesTheOthers() throws SQLException {
        Random random = new Random(2);
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.TINY_PARALLEL)) {
            create(database, "few", 30, random);
            create(database, "many", 200, random);
            String query =
                    "SELECT v FROM (SELECT /*+ HASH_JOIN(f) */ DISTINCT f.v FROM many m JOIN few f ON f.k = m.k)";
            List<String> paged = Lists.concat(
                    Lists.map(Sql.firstColumn(database.millrace(), query + " LIMIT 4"), String::valueOf),
                    Lists.map(Sql.firstColumn(database.millrace(), query + " OFFSET 4"), String::valueOf));
            assertEquals(Lists.map(Sql.firstColumn(database.millrace(), query + " LIMIT 99"), String::valueOf), paged);
        }
    }

    private static void create(TestDatabase database, String name, int rows, Random random) throws SQLException {
        Supplier<String> skewed =
                () -> random.nextInt(9) == 0 ? "NULL" : Integer.toString(random.nextInt(1 + random.nextInt(24)));
        List<String> values = IntStream.range(0, rows)
                .mapToObj(id -> "(%d, %s, %s, 's' || %s, %s / 2.0, %s)"
                        .formatted(id, skewed.get(), skewed.get(), skewed.get(), skewed.get(), skewed.get()))
                .toList();
        database.execute(
                "CREATE TABLE " + name + " (id INT PRIMARY KEY, j BIGINT, k INT, s VARCHAR, d DECIMAL(6, "
                        + (1 + random.nextInt(2)) + "), v INT)",
                "INSERT INTO " + name + " VALUES " + String.join(", ", values));
    }

    private static String query(Random random) {
        int count = 2 + random.nextInt(3);
        Supplier<String> column = () -> "a" + random.nextInt(count) + "." + pick(COLUMNS, random);
        String from =
                from(count, random) + (random.nextBoolean() ? " WHERE a%d.v < 3".formatted(random.nextInt(count)) : "");
        String select = "SELECT /*+ " + hints(count, random) + " */ ";
        String key = column.get();
        return switch (random.nextInt(7)) {
            case 0 -> select + "DISTINCT " + key + ", " + column.get() + from;
            case 1 -> select + key + ", MIN(" + column.get() + "), MAX(a0.v + a1.k)" + from + " GROUP BY " + key;
            case 2 ->
                "SELECT id FROM t3 WHERE k " + pick(List.of("IN (", "NOT IN ("), random) + select + "a1.k" + from + ")";
            case 3 -> select + key + ", COUNT(*), SUM(a0.v)" + from + " GROUP BY " + key;
            case 4 -> select + "a0.id, a0.s, COUNT(*), SUM(a0.v * a1.k), MEDIAN(a1.v)" + from + " GROUP BY a0.id, a0.s";
            default -> select + "MIN(" + key + "), MAX(" + key + "), MAX(" + column.get() + ")" + from;
        };
    }

    private static String from(int count, Random random) {
        StringBuilder from = new StringBuilder(" FROM t" + random.nextInt(TABLES) + " a0");
        for (int alias = 1; alias < count; alias++) {
            String key = pick(KEYS, random);
            String other = key.equals("s") ? key : pick(List.of(key, "k"), random);
            int partner = random.nextInt(alias);
            from.append(" %s t%d a%d ON a%d.%s = a%d.%s"
                    .formatted(
                            pick(List.of("JOIN", "JOIN", "JOIN", "LEFT JOIN"), random),
                            random.nextInt(TABLES),
                            alias,
                            alias,
                            key,
                            partner,
                            other));
            from.append(random.nextInt(6) == 0 ? " AND a%d.v <= a%d.v".formatted(alias, partner) : "");
        }
        return from.toString();
    }

    private static String hints(int count, Random random) {
        List<String> aliases = new ArrayList<>(
                IntStream.range(0, count).mapToObj(alias -> "a" + alias).toList());
        Collections.shuffle(aliases, random);
        return (random.nextBoolean() ? "LEADING(" + String.join(", ", aliases) + ")" : "")
                + aliases.stream()
                        .filter(alias -> random.nextBoolean())
                        .map(alias -> " HASH_JOIN(" + alias + ")")
                        .collect(Collectors.joining());
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
