package dev.millrace.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the fuzzers found, reduced. */
class FuzzRegressionTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.TINY_SERIAL,
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, at TIME)",
            "INSERT INTO t VALUES (1, 2, NULL, '08:00:00'), (2, 0, NULL, '09:00:00'), (3, 7, 1, NULL)",
            "CREATE TABLE u (k INT NOT NULL UNIQUE, v INT, c CHAR(3))",
            "INSERT INTO u VALUES (0, 1, 'a'), (7, 1, 'b')");

    FuzzRegressionTest() throws SQLException {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, SUM(a) OVER (ORDER BY a + id RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING) FROM t",
                "SELECT SUM(a) FROM t;",
                "SELECT ARRAY(SELECT 0 FROM (SELECT SUM(a) AS s FROM t GROUP BY b) d) AS zeros FROM u",
                "SELECT ARRAY(SELECT s + 1 FROM (SELECT -id AS s FROM t ORDER BY a) d) AS sorted FROM u",
                "SELECT id FROM t WHERE b NOT IN (SELECT COUNT(*) FROM u WHERE t.b <> 0)",
                "SELECT id, (SELECT COUNT(*) + COALESCE(t.b, 9) FROM u WHERE t.b <> 0) FROM t",
                "SELECT CAST(TRIM(c) AS ENUM('b', 'a')) AS e FROM u UNION ALL SELECT NULL FROM t",
                "SELECT ARRAY[k] AS e FROM u UNION SELECT NULL FROM t",
                "SELECT k FROM u WHERE TRIM(c)::VARCHAR_IGNORECASE NOT BETWEEN SYMMETRIC 'b'::CHAR(3) AND 'b'",
                "SELECT k FROM (SELECT k, 'a'::CHAR(3) AS c, RANK() OVER (ORDER BY k) FROM u) WHERE c NOT IN ('a', 'a', NULL) IS NOT FALSE",
                "SELECT k FROM (SELECT k, 'a'::CHAR(3) AS c, RANK() OVER (ORDER BY k) FROM u) WHERE c NOT IN ('a', 'b')",
                "SELECT one = i, one < i FROM (SELECT 'a'::CHAR(3) AS one, TRIM(c)::VARCHAR_IGNORECASE AS i FROM u)",
                "SELECT NVL2(t.a, c, c), CASEWHEN(t.a > 0, c, c) FROM u LEFT JOIN t ON t.id = k WHERE t.id IS NULL",
                "SELECT k FROM u WHERE CASE WHEN 0 BETWEEN SYMMETRIC v AND NULL THEN 'z' ELSE c END = 'a' || SPACE(v - 1)",
                "SELECT k FROM u WHERE CASE WHEN 0 BETWEEN 1 AND v THEN 'z' ELSE c END = 'a' || SPACE(v - 1)",
                "SELECT id FROM t GROUP BY id HAVING id > (SELECT SUM(v) FROM u WHERE c = 'a' GROUP BY k)",
                "WITH w AS (SELECT CAST(EXISTS (SELECT 1 FROM u WHERE k = a) AS INT) AS e FROM t) SELECT SUM(e) FROM w",
                "SELECT ARRAY_AGG(PERCENTILE_DISC(1) WITHIN GROUP (ORDER BY a) ORDER BY b) OVER () FROM t GROUP BY b",
                "SELECT JSON_OBJECT('ids': LISTAGG(id) WITHIN GROUP (ORDER BY a), 'n': COUNT(*)) FROM t",
                "SELECT MAX(a || ';') FROM t ; ; -- done",
                "SELECT n, COUNT(*) FROM (SELECT b, COUNT(*) AS n FROM t GROUP BY b) GROUP BY n",
                "SELECT COUNT(*) FROM t WHERE EXISTS (SELECT 1 FROM t x LEFT JOIN u ON u.k = t.a WHERE v = 1)",
                "SELECT COUNT(*) FROM t WHERE COALESCE(TIME '00:00:00', at) <= TIME '01:00:00'",
            })
    void engineAnswers(String sql) throws SQLException {
        database.assertSameInEngine(sql);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            unfinished token; SELECT 1.50FROM t
            unfinished token; SELECT 2e-1FROM t
            limited set operation; SELECT * FROM (SELECT a FROM t UNION ALL SELECT k FROM u ORDER BY 1 LIMIT 2) WHERE a >= 7
            right of INTERSECT; SELECT b FROM t INTERSECT (SELECT v FROM u ORDER BY k LIMIT 5)
            right of INTERSECT; SELECT b FROM t INTERSECT (SELECT DISTINCT ON (k) v FROM u)
            sorted or DISTINCT ON; SELECT id FROM t WHERE (a, id) > ANY (SELECT k, v FROM u ORDER BY k LIMIT 1)
            sorted or DISTINCT ON; SELECT id FROM t WHERE (a, id) <> ALL (SELECT DISTINCT ON (k) k, v FROM u)
            FILTER; SELECT COUNT(*) FILTER (WHERE FALSE) FROM t
            FILTER; SELECT MAX(id) FILTER (WHERE 1 = 0) FROM t
            ORed equalities; SELECT k FROM u WHERE c = 'a' OR c = 'a'
            ORed equalities; SELECT k FROM u WHERE NOT (c <> 'a' AND c <> 'a')
            ORed equalities; SELECT k FROM u WHERE (c = 'a' AND v > 0) OR (c = 'b' AND v > 0)
            ORed equalities; SELECT k FROM u WHERE c BETWEEN 'a' AND 'a' OR c = 'zz'
            among CHAR; SELECT k FROM (SELECT k, TRIM(c) AS s FROM u) WHERE s = ANY(ARRAY['a'::CHAR(3)])
            among CHAR; SELECT k FROM (SELECT k, c, TRIM(c) AS s FROM u) WHERE s IN (c, 'z')
            DECODE; SELECT DECODE(t.a, 1, c, c) FROM u LEFT JOIN t ON t.id = k WHERE t.id IS NULL
            = ALL; SELECT k FROM u WHERE k = ALL (SELECT a FROM t WHERE a > 100)
            empty CHAR; SELECT * FROM (SELECT k, COALESCE(''::CHAR(3), 'b'::CHAR(3)) || k FROM u)
            nothing but constants; SELECT 5 AS c FROM u WHERE k = 7 ORDER BY 1
            wrong row; SELECT a, (SELECT COUNT(u.k) FROM t x LEFT JOIN u ON u.k = t.a) FROM t GROUP BY a
            EXCLUDE; SELECT SUM(a) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW) FROM t
            EXCLUDE; SELECT SUM(a) OVER (ORDER BY 1 + 1 RANGE UNBOUNDED PRECEDING EXCLUDE TIES) FROM t
            CONCAT_WS; SELECT CONCAT_WS('-', k, CONCAT_WS(',', v, v)) FROM u
            CONCAT_WS; SELECT CONCAT_WS('-', k, CASE WHEN 1 = 1 THEN CONCAT_WS(',', v, v) END) FROM u
            may fold; SELECT k FROM u WHERE c LIKE (SELECT 'a' LIMIT 1)
            may fold; SELECT k FROM u WHERE c LIKE (SELECT 'a' UNION SELECT 'a')
            ORed equalities; SELECT k FROM u WHERE (SELECT c) = 'a' OR (SELECT c) = 'zz'
            constant sort key; SELECT LISTAGG(id) WITHIN GROUP (ORDER BY 'a') OVER (ORDER BY a DESC) FROM t
            constant sort key; SELECT ARRAY_AGG(id ORDER BY id, 1 + 1) OVER (ORDER BY a DESC) FROM t
            constant sort key; SELECT GROUP_CONCAT(id ORDER BY 1 + 1 SEPARATOR '-') OVER (ORDER BY a DESC) FROM t
            constant sort key; SELECT STRING_AGG(id, '-' ORDER BY 1 + 1) OVER (ORDER BY a DESC) FROM t
            wrong row; SELECT a, (SELECT SUM(k + t.a) FROM u) FROM t GROUP BY a
            """)
    void queryThatH2MisreadsOrAnswersWronglyIsLeftToIt(String reason, String sql) throws SQLException {
        database.assertSameInH2(sql, reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT COUNT(*) FROM t WHERE EXISTS (SELECT t.a FROM u GROUP BY v)",
                "SELECT id, EXISTS (SELECT k + 1 FROM u WHERE c = 'a' GROUP BY k) FROM t GROUP BY id",
                "SELECT id FROM t GROUP BY id HAVING id > (SELECT SUM(v) FROM u WHERE c = 'a' GROUP BY k HAVING k >= 0)",
                "SELECT a FROM t GROUP BY a HAVING EXISTS (SELECT COUNT(*) FROM u HAVING t.a >= 0)",
                "SELECT id / (SELECT k FROM (SELECT 2 AS k)) AS g FROM t GROUP BY id / (SELECT k FROM (SELECT 2 AS k))",
                "SELECT EXISTS (SELECT c FROM u WHERE c = 'a' GROUP BY k) FROM t GROUP BY id",
            })
    void validQueryThatH2RejectsFails(String sql) throws SQLException {
        assertEquals("90016", database.assertSameFailure(sql).getSQLState());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(EXISTS (SELECT 1 FROM u WHERE k = n)) IS NULL",
                "(EXISTS (SELECT 1 FROM u)) IS NOT TRUE",
                "(n > 1) = (EXISTS (SELECT 1 FROM u))"
            })
    void existsThatH2MisprintsInARecursiveCteFails(String condition) throws SQLException {
        String sql = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3 AND " + condition
                + ") SELECT n FROM r";
        assertTrue(database.assertSameFailure(sql).getSQLState().startsWith("42"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"LIKE", "NOT ILIKE"})
    void brokenPatternThatSpoilsH2sLaterRowsIsLeftToIt(String operator) throws SQLException {
        database.execute(
                "CREATE TABLE rule (pattern VARCHAR) AS VALUES '\\', 'a%', NULL",
                "CREATE INDEX ON rule (pattern DESC)");
        String sql = "SELECT 'ab' " + operator + " pattern FROM rule";
        database.assertSameInH2(sql, "ends in its escape character");
        database.execute("DELETE FROM rule WHERE LENGTH(pattern) = 1");
        database.assertSameInEngine(sql);
    }

    @Test
    void existsThatH2MisprintsBesideARecursiveCteFails() throws SQLException {
        String sql = """
                WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3),
                w(c) AS (SELECT COUNT(*) FROM t WHERE (EXISTS (SELECT 1 FROM r)) IS NULL)
                SELECT n FROM r WHERE EXISTS (SELECT 1 FROM w)""";
        assertTrue(database.assertSameFailure(sql).getSQLState().startsWith("42"));
    }

    @Test
    void charThatAChangeOfModeLeftPaddedInAnIndexIsReadFromTheTable() throws SQLException {
        database.execute("CREATE INDEX ON u (c)", "SET MODE MySQL", "UPDATE u SET v = 2");
        Answer fromTable = Answer.of(database.h2(), "SELECT c FROM u USE INDEX ()");

        assertNotEquals(
                fromTable.rows(),
                Answer.of(database.h2(), "SELECT c FROM u WHERE c >= 'a'").rows());
        assertEquals(
                fromTable.rows(),
                Answer.of(database.millrace(), "SELECT c FROM u WHERE c >= 'a'").rows());
        Routing.last(database.millrace()).assertEngine("the scan");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            ROUND(d, #); 1
            TRUNC(d, -#); 1
            d / #; 3
            d / (SELECT CAST(# AS DECIMAL(10, 2))); 3
            CASE WHEN (SELECT # = 1) THEN i ELSE f END; 1
            c LIKE #; a
            c LIKE LOWER(#); A
            i LIKE #; 07
            c LIKE 'a' ESCAPE #; !
            c IN ('a', #); ab
            c NOT IN ('a', CAST(# AS CHAR(3))); ab
            CAST(# AS CHAR(3)) IN ('a', 'zz'); a
            (#) IN ('01', 2); 1
            CAST(# AS VARCHAR) IN ('01', 2); 1
            """)
    void callMeansWhatItDidBeforeItsArgumentsWereFolded(String form, String value) throws SQLException {
        database.execute(
                "CREATE TABLE w (d DECIMAL(10, 3), c CHAR(3), i INT, f DOUBLE) AS VALUES (20.5, 'a', 7, 1), (1, 'ab', 1, 2)");
        String type = value.matches("\\d") ? "INT" : "VARCHAR";
        String literal = type.equals("INT") ? value : "'" + value + "'";
        String query = "SELECT CAST(" + form + " AS VARCHAR) AS shown FROM (SELECT *, " + literal + " AS k FROM w)";
        for (String argument : List.of(
                literal,
                "k",
                "(SELECT " + literal + ")",
                "(SELECT k FROM DUAL)",
                "(VALUES " + literal + ")",
                "(VALUES k)")) {
            database.assertSameInEngine(query.replace("#", argument));
        }
        for (String argument : List.of("CAST(? AS " + type + ")", "COALESCE(CAST(? AS " + type + "), k)")) {
            database.assertSameInEngine(query.replace("#", argument), value);
        }
    }

    @Test
    void bareParameterInAListOfMixedTypes() throws SQLException {
        database.assertSameInEngine("SELECT k FROM u WHERE c IN ('a', ?, 'a')", "ab");
        database.assertSameInEngine("SELECT k FROM u WHERE c IN (?, ?)", "a", "zz");
        database.assertSameInEngine("SELECT k FROM u WHERE ? IN (CAST('a' AS CHAR(3)), 'zz')", "a");
    }

    @Test
    void parameterRenamesATypeAsInH2() throws SQLException {
        database.execute("CREATE TABLE price (amount DECIMAL(18, 4), name VARCHAR) AS VALUES (1, 'a')");
        String sql = "SELECT CASE WHEN amount > 0 THEN ? ELSE amount END AS p FROM price WHERE name LIKE 'a%'";
        database.assertSameInEngine(sql, new BigDecimal("0.0"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"CASE WHEN # > -k THEN v END", "CAST(# > -k AS INT)"})
    void deepNestingDoesNotDoubleTheWorkAtEachLevel(String form) throws SQLException {
        String expression = "k";
        for (int depth = 0; depth < 40; depth++) {
            expression = form.replace("#", expression);
        }
        database.assertSameInEngine("SELECT SUM(" + expression + ") AS total FROM u");
    }

    @Test
    void callThatH2ReducesToItsParameterIsLeftToIt() throws SQLException {
        database.assertSameInH2("SELECT k FROM u WHERE c LIKE ? || ''", "reduces", "a");
    }
}
