package dev.millrace.tests.memory;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes queries that are wide, deep or long, from a seed. */
final class LargeQueries {
    private static final int TEXT_COLUMNS = 12;

    static final List<String> SCHEMA = List.of(
            "CREATE TABLE t (id INT PRIMARY KEY, g INT, d INT, v INT, p DECIMAL(12, 2), k VARCHAR, "
                    + join(TEXT_COLUMNS, ", ", column -> "c" + column + " VARCHAR") + ")",
            "INSERT INTO t SELECT x, MOD(x, 5), MOD(x, 365), x * 3, x / 7.0, 'key ' || MOD(x, 900), "
                    + join(TEXT_COLUMNS, ", ", column -> "s")
                    + " FROM (SELECT x, ' some ordinary text of some fifty characters ' || x s FROM SYSTEM_RANGE(1, 6000))",
            "CREATE TABLE s (id INT PRIMARY KEY, a INT, b INT) AS SELECT x, x, MOD(x, 7) FROM SYSTEM_RANGE(1, 50)",
            "CREATE VIEW listed AS SELECT id, v FROM t WHERE v + id IN (" + join(4000, ", ", Integer::toString) + ")");

    /** What is large about a query. */
    enum Kind {
        PIVOT,
        MANY_STRINGS,
        MANY_COLUMNS_AND_CONDITIONS,
        DEEP_EXPRESSION,
        DEEP_NESTING,
        CHAINED_CTES,
        MANY_JOINS,
        NUMBER_LIST,
        STRING_LIST,
        LONG_CASE,
        LONG_DISJUNCTION,
        LONG_UNION,
        LONG_VIEW
    }

    private final SplittableRandom random;
    private final double scale;

    /** @param scale 1 for the full size */
    LargeQueries(long seed, double scale) {
        this.random = new SplittableRandom(seed);
        this.scale = scale;
    }

    String next(Kind kind) {
        return switch (kind) {
            case PIVOT ->
                "SELECT g, " + list(400, day -> "SUM(CASE WHEN d = " + day + " THEN " + number(1) + " ELSE 0 END)")
                        + " FROM t GROUP BY g";
            case MANY_STRINGS ->
                "SELECT g, " + list(40, item -> "MAX(" + string(2) + " || " + item + ")") + " FROM t GROUP BY g";
            case MANY_COLUMNS_AND_CONDITIONS ->
                "SELECT " + list(150, item -> "MAX(CASE WHEN e" + item + " > v AND d > 9 THEN 1 ELSE g END)")
                        + " FROM (SELECT v, d, g, " + join(150, ", ", item -> number(1) + " + " + item + " e" + item)
                        + " FROM t ORDER BY id LIMIT 5000) x";
            case DEEP_EXPRESSION -> "SELECT SUM(" + number(size(7)) + "), MAX(LENGTH(" + string(size(20)) + ")) FROM t";
            case DEEP_NESTING -> "SELECT SUM(v) FROM (" + nested(size(10)) + ") x";
            case CHAINED_CTES -> chained(size(10));
            case MANY_JOINS ->
                "SELECT COUNT(*) FROM t"
                        + join(
                                size(14),
                                "",
                                table -> " JOIN s s" + table + " ON s" + table + ".id = "
                                        + (table == 0 || random.nextBoolean()
                                                ? "t.d"
                                                : "s" + random.nextInt(table) + ".a"));
            case NUMBER_LIST ->
                "SELECT SUM(p) FROM t WHERE " + number(0) + " IN ("
                        + list(20_000, item -> Integer.toString(random.nextInt())) + ", 3)";
            case STRING_LIST ->
                "SELECT SUM(p) FROM t WHERE " + string(0) + " NOT IN ("
                        + list(10_000, item -> "'key " + random.nextInt() + "'") + ")";
            case LONG_CASE ->
                "SELECT SUM(CASE " + join(size(500), " ", item -> "WHEN d = " + item + " THEN " + number(1))
                        + " END) FROM t";
            case LONG_DISJUNCTION ->
                "SELECT COUNT(*) FROM t WHERE "
                        + join(size(500), " OR ", item -> "(" + number(1) + " = " + item + " AND g < d)");
            case LONG_UNION ->
                "SELECT SUM(e) FROM ("
                        + join(size(120), " UNION ALL ", item -> "SELECT " + number(1) + " e FROM t WHERE d = " + item)
                        + ") x";
            case LONG_VIEW -> "SELECT SUM(v) FROM listed WHERE id > " + random.nextInt(100);
        };
    }

    private String number(int depth) {
        if (depth == 0) {
            return List.of("v", "d", "id", "p").get(random.nextInt(4));
        }
        String first = number(depth - 1);
        return switch (random.nextInt(4)) {
            case 0 -> "(" + first + " + " + number(depth - 1) + ")";
            case 1 -> "(" + first + " - " + random.nextInt(1000) + ")";
            case 2 -> "COALESCE(" + first + ", " + number(depth - 1) + ")";
            default -> "CASE WHEN g > " + random.nextInt(4) + " THEN " + first + " ELSE " + number(depth - 1) + " END";
        };
    }

    private String string(int depth) {
        if (depth == 0) {
            return random.nextInt(4) == 0 ? "k" : "c" + random.nextInt(TEXT_COLUMNS);
        }
        return List.of("UPPER(%s)", "LOWER(%s)", "SUBSTRING(%s, 2)", "('+' || %s)")
                .get(random.nextInt(4))
                .replace("%s", string(depth - 1));
    }

    private String nested(int depth) {
        String source = depth == 0 ? "t" : "(" + nested(depth - 1) + ") x" + depth;
        return "SELECT id, MAX(v) + " + random.nextInt(9) + " v FROM " + source + " GROUP BY id";
    }

    private String chained(int length) {
        return "WITH q0 AS (SELECT id, v FROM t)"
                + join(
                        length,
                        "",
                        link -> ", q" + (link + 1) + " AS (SELECT id, MAX(v) + " + random.nextInt(9) + " v FROM q"
                                + link + " GROUP BY id)")
                + " SELECT SUM(v) FROM q" + length;
    }

    private String list(int most, IntFunction<String> item) {
        return join(size(most), ", ", item);
    }

    private int size(int most) {
        return 1 + (int) (scale * random.nextInt(most / 2, most));
    }

    private static String join(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }
}
