package dev.millrace.tests.plans;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** Seeded queries over tables of very different sizes, with inner, left, nested left, semi and anti joins. */
final class RandomJoins {
    private static final List<Integer> SIZES = List.of(2, 5, 12, 30, 80, 300);
    private static final List<String> COLUMNS = List.of("id", "a", "b");

    private final Random random;

    RandomJoins(long seed) {
        this.random = new Random(seed);
    }

    static TestDatabase database() throws SQLException {
        TestDatabase database = TestDatabase.inMemory(EngineVariant.SMALL_PARALLEL);
        for (int size : SIZES) {
            database.execute(
                    "CREATE TABLE t%1$d(id INT PRIMARY KEY, a INT, b INT) AS SELECT x, NULLIF(MOD(x * 7, %1$d), 3),"
                                    .formatted(size)
                            + " x / 2 FROM SYSTEM_RANGE(1, " + size + ")",
                    "CREATE INDEX ON t" + size + "(a)");
        }
        return database;
    }

    /** A query that joins so many tables, and whose answer depends on each. */
    String query(int tables) {
        StringBuilder from = new StringBuilder(table() + " r0");
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        StringJoiner select = new StringJoiner(", ", "SELECT r0.b, COUNT(*), ", "").add("SUM(r0.a)");
        List<String> visible = new ArrayList<>(List.of("r0"));
        for (int index = 1; index < tables; index++) {
            String alias = "r" + index;
            String condition = condition(alias, visible);
            int kind = random.nextInt(7);
            if (kind < 2) {
                where.add((kind == 0 ? "" : "NOT ") + "EXISTS (SELECT 1 FROM " + table() + " " + alias + " WHERE "
                        + condition + ")");
            } else if (kind == 2 && index + 1 < tables) {
                String nested = "r" + ++index;
                from.append(" LEFT JOIN (%s %s LEFT JOIN %s %s ON %s) ON %s"
                        .formatted(table(), alias, table(), nested, condition(nested, List.of(alias)), condition));
                select.add("MAX(" + alias + ".b)").add("COUNT(" + nested + ".id)");
                visible.addAll(List.of(alias, nested));
            } else {
                from.append(kind < 4 ? " LEFT JOIN " : " JOIN ").append(table() + " " + alias + " ON " + condition);
                select.add("MAX(" + alias + ".b)");
                visible.add(alias);
            }
        }
        return select + " FROM " + from + where + " GROUP BY r0.b ORDER BY r0.b";
    }

    private String condition(String alias, List<String> visible) {
        String key = column(alias) + " = " + column(pick(visible));
        return switch (random.nextInt(6)) {
            case 0 -> key + " AND " + column(alias) + " >= " + column(pick(visible));
            case 1 -> key + " AND " + column(alias) + " < 20";
            case 2 -> column(alias) + " = COALESCE(" + column(pick(visible)) + ", 1)";
            default -> key;
        };
    }

    private String table() {
        return "t" + pick(SIZES);
    }

    private String column(String alias) {
        return alias + "." + pick(COLUMNS);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
