package dev.millrace.tests.view;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which queries a view answers, and which it must not. In each case the view is called v. */
class ViewMatchingTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.TINY_PARALLEL,
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT) AS VALUES (1, 1, 10), (2, 1, 20), (3, 2, 20),"
                    + " (4, NULL, 30), (5, 2, NULL), (6, 1, 20), (7, 3, 7)",
            "CREATE TABLE u (id INT PRIMARY KEY, a INT, c INT) AS VALUES (1, 1, 5), (2, 1, NULL), (3, 3, 7),"
                    + " (4, NULL, 9), (5, 2, 5)",
            "CREATE TABLE e (a INT, b INT)",
            "CREATE TABLE n (g INT, x NUMERIC(5, 1), y NUMERIC(5, 2), s VARCHAR_IGNORECASE) AS VALUES"
                    + " (1, 1.0, NULL, 'a'), (1, NULL, 1.00, 'A'), (2, 2.5, NULL, 'b')");

    ViewMatchingTest() throws SQLException {}

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b | SELECT COUNT(*) FROM t WHERE b > 20 GROUP BY a
            SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b | SELECT COUNT(*) FROM t WHERE b > 99
            SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b | SELECT b, a, COUNT(*) FROM t WHERE 10 < b GROUP BY b, a
            SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b | SELECT COUNT(a), COUNT(b), MAX(a + b) FROM t WHERE b IN (20, 30)
            SELECT a, b, COUNT(*) n FROM t GROUP BY a, b | SELECT b / 20 k, COUNT(*) FROM t GROUP BY b / 20 HAVING COUNT(*) > 1
            SELECT a, b, COUNT(*) n FROM t GROUP BY a, b | SELECT DISTINCT a FROM t
            SELECT DISTINCT a, b FROM t | SELECT a, MIN(b) FROM t GROUP BY a
            SELECT a, COUNT(*) n FROM e GROUP BY a | SELECT COUNT(*) FROM e
            SELECT a, COUNT(b) n, SUM(b) s FROM e GROUP BY a | SELECT AVG(b), SUM(b), COUNT(b) FROM e
            SELECT COUNT(*) n, MAX(b) m FROM e | SELECT MAX(b), COUNT(*) FROM e
            SELECT a, SUM(b) s, MIN(b) lo, MAX(b) hi FROM t GROUP BY a | SELECT SUM(b), MAX(b) - MIN(b) FROM t WHERE a < 3
            SELECT a, COUNT(b) n FROM t GROUP BY a | SELECT COUNT(*) FROM t
            SELECT a, SUM(b) s, COUNT(*) n FROM t GROUP BY a | SELECT AVG(b) FROM t
            SELECT a, AVG(b) m FROM t GROUP BY a | SELECT AVG(b) FROM t
            SELECT a, AVG(b) m FROM t GROUP BY a, id | SELECT a, AVG(b) FROM t GROUP BY a
            SELECT a, SUM(b * id) s FROM t GROUP BY a | SELECT SUM(id * b) FROM t
            SELECT a, b, COUNT(b) n FROM t GROUP BY a, b | SELECT COUNT(*) FROM t WHERE b > 10
            SELECT a, COUNT(DISTINCT b) n, AVG(b) m FROM t GROUP BY a | SELECT a, COUNT(DISTINCT b), AVG(b) FROM t WHERE a > 1 GROUP BY a
            SELECT a, SUM(b) s FROM t GROUP BY a ORDER BY s DESC | SELECT a, SUM(b) FROM t GROUP BY a ORDER BY a LIMIT 2
            SELECT a, SUM(b) s, COUNT(*) n FROM t GROUP BY a | SELECT c, SUM(b), COUNT(c), MAX(u.id) FROM t JOIN u ON t.a = u.a GROUP BY c
            SELECT a, SUM(b) s FROM t GROUP BY a | SELECT id, (SELECT SUM(b) FROM t WHERE t.a = u.a) FROM u
            SELECT a, SUM(b) s FROM t GROUP BY a | SELECT SUM(b) FROM t WHERE a = 1 UNION ALL SELECT SUM(b) FROM t
            SELECT a, SUM(b) s FROM t GROUP BY a | WITH w AS (SELECT a, SUM(b) s FROM t GROUP BY a) SELECT x.a, y.a FROM w x, w y WHERE x.s < y.s
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT u.a, b + c FROM u, t WHERE u.a = t.a AND c > 5
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT b, c FROM u, t WHERE u.a = 1 AND t.a = 1
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT SUM(t.b) FROM t JOIN u ON t.a = u.a JOIN t z ON z.id = c
            SELECT t.id, t.a, c FROM t JOIN u ON t.a = u.a | SELECT c FROM t JOIN u ON t.a = u.a AND t.id = u.a
            SELECT x.id, y.b FROM t x JOIN t y ON x.a = y.id | SELECT q.id, p.b FROM t p JOIN t q ON p.id = q.a
            SELECT id, a + b s FROM t WHERE a + id > 3 | SELECT id, (b + a) * 2 FROM t WHERE 3 < id + a
            SELECT id, a, b FROM t WHERE a = 1 OR b > 20 | SELECT id FROM t WHERE b > 25
            SELECT id, b FROM t WHERE b IS NOT NULL | SELECT id FROM t WHERE b + id > 22
            SELECT id, a FROM t WHERE b BETWEEN 10 AND 20 | SELECT u.id, t.id FROM u LEFT JOIN t ON t.a = u.a AND b >= 10 AND b <= 20
            SELECT COALESCE(x, y) k, COUNT(*) c FROM n GROUP BY COALESCE(x, y) | SELECT COUNT(*) FROM n WHERE COALESCE(x, y) = 1
            SELECT a, SUM(b) s FROM t GROUP BY a HAVING SUM(b) > 10 | SELECT s FROM v WHERE a > 1
            SELECT id, b FROM t ORDER BY id DESC LIMIT 3 | SELECT LISTAGG(id) FROM v
            SELECT t.id, c FROM t LEFT JOIN u ON t.a = u.a | SELECT x.id, y.id FROM v x JOIN v y ON x.c = y.c
            WITH w AS (SELECT a FROM t) SELECT x.a FROM w x, w y WHERE x.a < y.a | SELECT * FROM v WHERE a = 2
            SELECT id, RANK() OVER (ORDER BY b) r FROM t WHERE a IN (SELECT a FROM u) | SELECT id FROM v WHERE r > 1
            """)
    void viewAnswers(String view, String query) throws SQLException {
        materialize(view);
        Explained.assertReads(database, "v", query);
        // The second run reads what the first has kept.
        database.assertSameInEngine(query);
        database.assertSameInEngine("SELECT * FROM v");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b | SELECT COUNT(*) FROM t WHERE b > 5 GROUP BY a
            SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b | SELECT COUNT(*) FROM t WHERE b >= 10
            SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b | SELECT COUNT(*) FROM t WHERE b > 20 OR b IS NULL
            SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b | SELECT a FROM t WHERE b > 10
            SELECT a, COUNT(*) n FROM t WHERE b > 10 GROUP BY a | SELECT COUNT(*) FROM t WHERE b > 20
            SELECT a, COUNT(DISTINCT b) n, SUM(DISTINCT b) s FROM t GROUP BY a | SELECT COUNT(DISTINCT b) FROM t
            SELECT a, COUNT(DISTINCT b) n, SUM(DISTINCT b) s FROM t GROUP BY a | SELECT a, SUM(b) FROM t GROUP BY a
            SELECT a, COUNT(b) n FROM t GROUP BY a | SELECT a, COUNT(DISTINCT b) FROM t GROUP BY a
            SELECT a, COUNT(b) n, MEDIAN(b) m FROM t GROUP BY a | SELECT COUNT(*) FROM t
            SELECT a, AVG(b) m, MEDIAN(b) d FROM t GROUP BY a | SELECT AVG(b) FROM t
            SELECT a, SUM(CAST(b AS REAL)) s FROM t GROUP BY a | SELECT SUM(CAST(b AS REAL)) FROM t
            SELECT a, COUNT(*) n FROM t GROUP BY a | SELECT SUM(c) FROM t JOIN u ON t.a = u.a
            SELECT a, SUM(b) s FROM t GROUP BY a HAVING SUM(b) > 10 | SELECT SUM(b) FROM t
            SELECT COUNT(*) n FROM e | SELECT c, COUNT(*) FROM e, u GROUP BY c
            SELECT id, a FROM t ORDER BY id LIMIT 3 | SELECT a FROM t
            SELECT id, a FROM t ORDER BY id DESC | SELECT a FROM t
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT a, b FROM t
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT b, c FROM t JOIN u ON t.a = u.id
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT b, c FROM t LEFT JOIN u ON t.a = u.a
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT b, u.id FROM t JOIN u ON t.a = u.a
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT b, c FROM t JOIN u ON t.a IS NOT DISTINCT FROM u.a
            SELECT t.a, b, c FROM t LEFT JOIN u ON t.a = u.a | SELECT b, c FROM t JOIN u ON t.a = u.a
            SELECT x.id, y.b FROM t x JOIN t y ON x.a = y.id | SELECT p.id, q.b FROM t p JOIN t q ON p.id = q.a
            SELECT id, a - b d FROM t | SELECT b - a FROM t
            SELECT id FROM t WHERE a < id | SELECT id FROM t WHERE id < a
            SELECT COALESCE(x, y) k, COUNT(*) c FROM n GROUP BY COALESCE(x, y) | SELECT COUNT(*) FROM n WHERE CAST(COALESCE(x, y) AS VARCHAR) = '1.0'
            SELECT t.a, b, c FROM t JOIN u ON t.a = u.a | SELECT b, c FROM t JOIN u ON t.a = u.a ORDER BY b, c LIMIT 2
            """)
    void viewDoesNotAnswer(String view, String query) throws SQLException {
        materialize(view);
        Explained.assertReadsNone(database, query);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TINYINT", "INT", "BIGINT", "NUMERIC(9, 3)", "NUMERIC(40, 12)", "DOUBLE", "DECFLOAT(20)"})
    void rolledUpSumsAndAveragesHaveTheValueTypeAndScaleOfH2(String type) throws SQLException {
        database.execute(
                "CREATE TABLE m (g INT, h INT, x " + type + ") AS SELECT MOD(x, 7), MOD(x, 3),"
                        + " CASE WHEN MOD(x, 7) > 0 THEN (MOD(x * 37, 211) - 120) / 1.7 END FROM SYSTEM_RANGE(1, 200)",
                // One in 2048 ends in a 5 just past the digits that the average of an integer has.
                "INSERT INTO m SELECT 9, MOD(x, 3), CASE WHEN x = 1 THEN 1 ELSE 0 END FROM SYSTEM_RANGE(1, 2048)");
        materialize("SELECT g, h, SUM(x) s, COUNT(x) n FROM m GROUP BY g, h");
        Explained.assertReads(database, "v", "SELECT g, AVG(x), SUM(x), COUNT(x) FROM m GROUP BY g");
        Explained.assertReads(database, "v", "SELECT g, h, AVG(x) FROM m GROUP BY g, h");
        Explained.assertReads(database, "v", "SELECT AVG(x) FROM m");
        Explained.assertReads(database, "v", "SELECT AVG(x) FROM m WHERE g > 50");
    }

    @Test
    void parameterValuesDecideWhetherTheViewHasTheRows() throws SQLException {
        materialize("SELECT a, b, COUNT(*) n FROM t WHERE b > 10 GROUP BY a, b");
        String query = "SELECT COUNT(*) FROM t WHERE b > ?";
        database.assertSameInEngine(query, 15);
        database.engine().store().evict(Long.MAX_VALUE);
        database.assertSameInEngine(query, 25);
        assertEquals(0, database.engine().store().totalBytes());
        database.assertSameInEngine(query, 5);
    }

    @Test
    void groupsAndPlainScansKeepTheirOrder() throws SQLException {
        materialize("SELECT b, a, COUNT(*) n FROM t GROUP BY b, a ORDER BY n DESC");
        database.assertSameInOrder("SELECT a, COUNT(*) FROM t GROUP BY a").assertEngine("roll-up");
        database.assertSameInOrder("SELECT * FROM v").assertEngine("by name");
        materialize("SELECT b, a FROM t WHERE b > 7");
        Explained.assertReads(database, "v", "SELECT a FROM t WHERE b > 10");
        database.assertSameInOrder("SELECT a FROM t WHERE b > 10");
    }

    @Test
    void smallestViewThatFitsIsChosen() throws SQLException {
        database.execute(
                "CREATE VIEW fine AS SELECT a, id, SUM(b) s FROM t GROUP BY a, id",
                "CREATE VIEW coarse AS SELECT a, SUM(b) s FROM t GROUP BY a");
        Sql.execute(database.millrace(), "SET MILLRACE materialize = 'fine, coarse'");
        Explained.assertReads(database, "coarse", "SELECT SUM(b) FROM t");
        Explained.assertReads(database, "fine", "SELECT SUM(b) FROM t WHERE id > 2");
    }

    private void materialize(String definition) throws SQLException {
        database.execute("CREATE OR REPLACE VIEW v AS " + definition);
        Sql.execute(database.millrace(), "SET MILLRACE materialize = 'v'");
    }
}
