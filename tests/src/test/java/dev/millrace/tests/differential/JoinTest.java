package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of join on either build side, over keys with duplicates and NULLs, with and without residuals. */
class JoinTest {
    private static final List<String> CONDITIONS = List.of(
            "l.k = r.k",
            "l.id = r.k",
            "l.k = r.id",
            "l.sparse = r.sparse",
            "l.s = r.s",
            "l.d = r.k",
            "l.k = r.k AND l.s = r.s",
            "l.k IS NOT DISTINCT FROM r.k",
            "l.k = r.k AND l.v < r.v",
            "l.k = r.id AND l.v <> r.v",
            "l.k = r.k AND l.v > 3",
            "l.k = r.k AND r.v > 3",
            "l.k = r.k AND r.v > 99",
            "l.k = r.k OR l.v = r.v + 7",
            "l.v > r.v + 6");

    private static TestDatabase database;
    private static List<Connection> tinyEngines;

    @BeforeAll
    static void load() throws SQLException {
        database = TestDatabase.inMemory(EngineVariant.DEFAULT);
        Random random = new Random(3);
        create("few", 14, 12, random);
        create("many", 300, 20, random);
        create("none", 0, 1, random);
        tinyEngines = List.of(
                database.through(EngineVariant.TINY_SERIAL).millrace(),
                database.through(EngineVariant.TINY_PARALLEL).millrace());
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            inner; SELECT l.id, l.s, r.id, r.d FROM %s l JOIN %s r ON %s
            left; SELECT l.id, l.s, r.id, r.d, r.s FROM %s l LEFT JOIN %s r ON %s
            left; SELECT l.id, l.d, r.id FROM %s l RIGHT JOIN %s r ON %s
            semi; SELECT l.id, l.s FROM %s l WHERE EXISTS (SELECT 1 FROM %s r WHERE %s)
            anti; SELECT l.id, l.s FROM %s l WHERE NOT EXISTS (SELECT 1 FROM %s r WHERE %s)
            mark; SELECT l.id, EXISTS (SELECT 1 FROM %2$s r WHERE %3$s) FROM %1$s l
            """)
    void onEitherBuildSide(String kind, String template) throws SQLException {
        Set<Boolean> buildsLeft = new HashSet<>();
        for (String sql : queries(template)) {
            assertSameOnAllEngines(sql);
            Sql.firstColumn(database.millrace(), "EXPLAIN MILLRACE " + sql)
                    .get(0)
                    .lines()
                    .filter(line -> line.contains("Join " + kind))
                    .forEach(line -> buildsLeft.add(line.contains("builds left")));
        }
        assertEquals(Set.of(false, true), buildsLeft, "the build sides that were exercised");
        database.assertRunsWereMerged();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT l.id FROM %s l WHERE l.v NOT IN (SELECT r.v FROM %s r WHERE %s)",
                "SELECT l.id, l.v IN (SELECT r.v FROM %2$s r WHERE %3$s) FROM %1$s l",
                "SELECT l.id, l.v >= ALL (SELECT r.v FROM %2$s r WHERE %3$s) FROM %1$s l",
                "SELECT l.id, (SELECT COUNT(*) + MAX(r.d) FROM %2$s r WHERE %3$s) FROM %1$s l",
            })
    void correlatedSubqueries(String template) throws SQLException {
        for (String sql : queries(template)) {
            assertSameOnAllEngines(sql);
        }
    }

    /** SQL leaves these answers open, so H2 is no oracle, but the choice must not depend on the threads. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, k FROM many ORDER BY k LIMIT 40",
                "SELECT l.id, r.id FROM many l JOIN many r ON l.k = r.k LIMIT 500",
                "SELECT DISTINCT k, v FROM many LIMIT 30",
                "SELECT * FROM (SELECT s, COUNT(*) FROM many GROUP BY s, v) LIMIT 20",
                "SELECT DISTINCT CASE WHEN v < 5 THEN d ELSE k END FROM many",
                "SELECT k, LISTAGG(s) FROM many GROUP BY k",
                "SELECT k, SUM(CAST(d / 7 AS REAL)), STDDEV_POP(d), AVG(CAST(d / 3 AS REAL)) FROM many GROUP BY k",
            })
    void openChoicesDoNotDependOnThreads(String sql) throws SQLException {
        Answer serial = Answer.of(tinyEngines.get(0), sql);
        Routing.last(tinyEngines.get(0)).assertEngine(sql);
        for (int round = 0; round < 20; round++) {
            Answer.of(tinyEngines.get(1), sql).assertSameAs(serial, true, sql);
        }
    }

    private static List<String> queries(String template) {
        List<String> queries = new ArrayList<>();
        for (String condition : CONDITIONS) {
            queries.add(template.formatted("few", "many", condition));
            queries.add(template.formatted("many", "few", condition));
        }
        queries.add(template.formatted("none", "few", CONDITIONS.get(0)));
        queries.add(template.formatted("few", "none", CONDITIONS.get(0)));
        return queries;
    }

    private static void assertSameOnAllEngines(String sql) throws SQLException {
        database.assertSameInEngine(sql);
        Answer serial = Answer.of(tinyEngines.get(0), sql);
        serial.assertSameAs(Answer.of(database.h2(), sql), false, sql);
        Answer.of(tinyEngines.get(1), sql).assertSameAs(serial, true, "on one thread and on four: " + sql);
        for (Connection engine : tinyEngines) {
            Routing.last(engine).assertEngine(sql);
        }
    }

    private static void create(String table, int rows, int keys, Random random) throws SQLException {
        database.execute("CREATE TABLE " + table
                + " (id INT PRIMARY KEY, k INT, sparse BIGINT, s VARCHAR, d DECIMAL(6, 1), v INT)");
        for (int id = 0; id < rows; id++) {
            StringJoiner row = new StringJoiner(", ", "INSERT INTO " + table + " VALUES (" + id + ", ", ")");
            // The sparse keys are too far apart for a bitmap.
            for (String value : List.of("%d - 2", "%d * 99999999977", "'s' || %d", "%d * 0.5", "%d %% 10")) {
                row.add(random.nextInt(8) == 0 ? "NULL" : value.formatted(random.nextInt(keys)));
            }
            database.execute(row.toString());
        }
    }
}
