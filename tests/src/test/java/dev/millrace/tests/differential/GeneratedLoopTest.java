package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated loops give H2's answers on every width of array, and step aside for NULLs and values near a long's limit. */
class GeneratedLoopTest {
    @AutoClose
    private static TestDatabase database;

    @BeforeAll
    static void load() throws SQLException {
        database = TestDatabase.inMemory(
                EngineVariant.SMALL_PARALLEL,
                """
                CREATE TABLE t (id INT PRIMARY KEY, tiny INT, short INT, wide INT, huge BIGINT, price NUMERIC(9, 2),
                        rate NUMERIC(4, 3), sold DATE, tag VARCHAR(3), sparse INT, edge BIGINT, real DOUBLE) AS
                SELECT x, MOD(x * 7, 200) - 100, MOD(x * 131, 60000), MOD(x * 1000003, 2000000000) - 1000000000,
                        (MOD(x * 7919, 1001) - 500) * 9000000000000, MOD(x * 977, 100000) / 100.0, MOD(x, 11) / 100.0,
                        DATEADD(DAY, MOD(x * 13, 900), DATE '2020-01-01'), NULLIF('t' || MOD(x, 5), 't4'),
                        CASE WHEN x BETWEEN 700 AND 900 AND MOD(x, 3) = 0 THEN NULL ELSE MOD(x, 9) END,
                        CASE x WHEN 1500 THEN 9223372036854775807 WHEN 1501 THEN -9223372036854775807 ELSE x END,
                        MOD(x * 31, 100) / 8.0 + 1
                FROM SYSTEM_RANGE(1, 3000)""",
                "CREATE TABLE pick (id INT PRIMARY KEY) AS SELECT x * 17 FROM SYSTEM_RANGE(5, 90)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM t WHERE tiny BETWEEN -3 AND 40 AND short > 900 AND wide <= 7 AND huge <> 0",
                "SELECT id FROM t WHERE tiny IN (-99, 1, 5, 98) AND price < 800.005 AND real > 3",
                "SELECT id FROM t WHERE tiny NOT BETWEEN -50 AND 20 AND sold >= DATE '2021-01-01' - INTERVAL '3' MONTH",
                "SELECT id FROM t WHERE tiny < sparse AND short >= id AND id <> short AND wide > huge",
                "SELECT id FROM t WHERE tiny + 100 = MOD(id * 7, 200) AND tiny * 2 <= id - 1500",
                "SELECT id FROM t WHERE tag <> 't1' AND edge > 5",
                "SELECT id FROM t WHERE (tag IS NULL OR tag LIKE '%2') AND edge < id + 1",
                "SELECT t.id FROM t JOIN pick ON pick.id = t.short WHERE tiny < 90",
                "SELECT t.id FROM t JOIN pick ON pick.id = t.wide + 0 OR pick.id = t.id WHERE tiny = 19",
                "SELECT id, price * (1 - rate) * (1 + rate) - tiny, -tiny * short, sparse + 1 FROM t WHERE tiny > -90",
                "SELECT SUM(price * rate), SUM(tiny), AVG(price), COUNT(sparse), SUM(edge) FROM t WHERE short > 50",
                "SELECT tag, sparse, SUM(price * (1 - rate)), SUM(huge), COUNT(*), AVG(rate) FROM t GROUP BY tag, sparse",
                "SELECT id / 40, SUM(sparse), SUM(huge * 400), COUNT(tag) FROM t GROUP BY id / 40",
                "SELECT sparse, SUM(CASE WHEN id < 300 THEN NULL WHEN id > 2900 THEN 0.5 ELSE tiny END) FROM t GROUP BY sparse"
            })
    void answerIsThatOfH2(String sql) throws SQLException {
        long before = database.engine().loops().runs();
        database.assertSameInEngine(sql);
        assertTrue(database.engine().loops().runs() > before, "no generated loop ran");
        database.assertRunsWereMerged();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT wide * 3 FROM t", "SELECT SUM(edge + 1) FROM t", "SELECT id FROM t WHERE huge * id > 0"})
    void overflowRaisesTheErrorOfH2(String sql) throws SQLException {
        assertEquals("22003", database.assertSameFailure(sql).getSQLState());
    }

    @Test
    void constantWithAnIntervalIsFoldedIntoThePlan() throws SQLException {
        String sql = "EXPLAIN MILLRACE SELECT id FROM t WHERE sold < DATE '2021-01-31' + INTERVAL '1' MONTH";
        String plan = Sql.firstColumn(database.millrace(), sql).get(0);
        assertTrue(plan.contains("sold < DATE '2021-02-28'"), plan);
    }
}
