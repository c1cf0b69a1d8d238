package dev.millrace.tests.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** EXPLAIN names what keeps a query in H2, and following its remedy gets the query into the engine. */
class RemedyTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT,
            "CREATE TABLE t (a INT, b INT, c CHAR(3), v VARCHAR, note CLOB) AS VALUES (1, 2, 'x', 'x', 'text')",
            "CREATE TABLE u (a INT) AS VALUES 1",
            "CREATE ALIAS twice FOR 'java.lang.Math.addExact(int, int)'");

    private final Connection millrace = database.millrace();

    RemedyTest() throws SQLException {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT ROWNUM(), a FROM t | ROWNUM | ROW_NUMBER | SELECT ROW_NUMBER() OVER (), a FROM t
            SELECT _ROWID_ FROM t | _ROWID_ | primary key | SELECT a FROM t
            SELECT a FROM t FOR UPDATE | FOR UPDATE | leave out | SELECT a FROM t
            SELECT a FROM t WHERE b = @x | variable | parameter | SELECT a FROM t WHERE b = 1
            SELECT a FROM t WHERE b > RAND() | RAND | parameter | SELECT a FROM t WHERE b > 0.5
            SELECT twice(a, a) FROM t | function | built-in | SELECT a + a FROM t
            SELECT a, note FROM t | NOTE | by key | SELECT a FROM t
            SELECT a FROM t WHERE b = ? | not set | PreparedStatement | SELECT a FROM t WHERE b = 1
            SELECT a FROM t; SELECT b FROM t | several | by itself | SELECT a FROM t;
            SELECT COUNT(*) FROM INFORMATION_SCHEMA.USERS | USERS | temporary table | SELECT COUNT(*) FROM u
            SELECT a, b FROM t GROUP BY a | outside GROUP BY | ANY_VALUE | SELECT a, ANY_VALUE(b) FROM t GROUP BY a
            SELECT a FROM t WHERE c = 'x' OR c = 'y' | ORed | IN list | SELECT a FROM t WHERE c IN ('x', 'y')
            SELECT MAX(c) FROM t | CHAR | VARCHAR | SELECT MAX(CAST(c AS VARCHAR)) FROM t
            SELECT a FROM (SELECT a FROM t QUALIFY RANK() OVER (ORDER BY b) = 1) | QUALIFY | outer WHERE \
            | SELECT a FROM (SELECT a, RANK() OVER (ORDER BY b) r FROM t) WHERE r = 1
            (SELECT a FROM t LIMIT 2) ORDER BY a | parentheses | derived table | SELECT * FROM (SELECT a FROM t LIMIT 2) ORDER BY a
            SELECT 1 FROM t NATURAL JOIN u NATURAL JOIN u w | NATURAL | with ON \
            | SELECT 1 FROM t JOIN u ON t.a = u.a JOIN u w ON w.a = u.a
            SELECT 1 FROM t WHERE (a, b) NOT IN (SELECT a, a FROM u) | row value | EXISTS \
            | SELECT 1 FROM t WHERE NOT EXISTS (SELECT 1 FROM u WHERE u.a = t.a AND u.a = t.b)
            SELECT /*+ MILLRACE(off) */ a FROM t | mode is off | hint | SELECT a FROM t
            """)
    void inTheQuery(String blocked, String construct, String advice, String mended) throws SQLException {
        assertRemedy(JsonPlan.of(millrace, "", blocked), construct, advice);
        assertEquals("engine", JsonPlan.of(millrace, "", mended).text("route"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SET MODE Oracle | MODE=Oracle | REGULAR | SET MODE REGULAR
            SET MILLRACE disable = RemoveCorrelatedExistsSubquery | switched off | disable | SET MILLRACE disable = ''
            SET MILLRACE memory = 1 | 'memory' | SET MILLRACE memory | SET MILLRACE memory = '2g'
            """)
    void inTheSettings(String block, String construct, String advice, String mend) throws SQLException {
        String query = "SELECT a, SUM(b) FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.a = t.a) GROUP BY a";
        Sql.execute(millrace, block);
        assertRemedy(JsonPlan.of(millrace, "ANALYZE", query), construct, advice);
        Sql.execute(millrace, mend);
        assertEquals("engine", JsonPlan.of(millrace, "ANALYZE", query).text("route"));
    }

    @Test
    void inTheStatement() throws SQLException {
        try (Statement updatable = millrace.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)) {
            ResultSet plan = updatable.executeQuery("EXPLAIN MILLRACE FORMAT JSON SELECT a FROM t");
            assertRemedy(JsonPlan.parse(Sql.firstColumn(plan).get(0)), "updatable", "CONCUR_READ_ONLY");
        }
    }

    @Test
    void queryThatH2SimplyRunsFasterNeedsNone() throws SQLException {
        assertFalse(JsonPlan.of(database.connect(";millrace.mode=auto"), "", "SELECT a FROM t")
                .has("remedy"));
    }

    private static void assertRemedy(JsonPlan plan, String construct, String advice) {
        assertEquals("h2", plan.text("route"));
        assertTrue(
                plan.text("reason").contains(construct) && plan.text("remedy").contains(advice), plan::toString);
    }
}
