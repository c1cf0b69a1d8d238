package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** H2 types a parameter by what surrounds it when it first prepares a statement, and by its value when it does so again. */
class ParameterTypingTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.TINY_SERIAL,
            "CREATE TABLE t (id INT PRIMARY KEY, i INT, d DECIMAL(10, 2), s VARCHAR(9))",
            "INSERT INTO t VALUES (1, 7, 2.50, 'new'), (2, 2, 7.00, 'old'), (3, NULL, NULL, NULL)");

    ParameterTypingTest() throws SQLException {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, i / ? FROM t",
                "SELECT SUM(COALESCE(i, ?)) FROM t",
                "SELECT id FROM t WHERE i * ? = 5"
            })
    void queryTimeoutMakesH2TypeByTheNextValue(String sql) throws SQLException {
        try (PreparedStatement h2 = database.h2().prepareStatement(sql);
                PreparedStatement millrace = database.millrace().prepareStatement(sql)) {
            Answer rounded = compare(h2, millrace, 2.5);
            h2.setQueryTimeout(60);
            millrace.setQueryTimeout(60);
            assertNotEquals(rounded.rows(), compare(h2, millrace, 2.5).rows());
            compare(h2, millrace, 2);
            database.execute("SET LOCK_TIMEOUT 5000");
            compare(h2, millrace, 2);
            assertEquals(rounded.rows(), compare(h2, millrace, 2.5).rows());
        }
    }

    @Test
    void executionInH2CountsToo() throws SQLException {
        String sql = "SELECT id, i / ? FROM t";
        Connection automatic = database.connect(";millrace.mode=auto");
        try (PreparedStatement h2 = database.h2().prepareStatement(sql);
                PreparedStatement millrace = automatic.prepareStatement(sql)) {
            database.execute("SET LOCK_TIMEOUT 5000");
            run(millrace, 2.5).assertSameAs(run(h2, 2.5), false, sql);
            assertEquals("h2", Routing.last(automatic).route());
            Sql.execute(automatic, "SET MILLRACE mode = 'engine'");
            compare(h2, millrace, 2);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT SUM(d * ?) FROM t WHERE s LIKE 'n%'",
                "SELECT id, i / ? FROM t WHERE s LIKE '%e%'",
                "SELECT id, s LIKE ? FROM t",
                "SELECT * FROM (SELECT id FROM t WHERE s NOT LIKE '%' || ? || '%') found",
                "SELECT ?, COUNT(*) FROM t",
                "SELECT DISTINCT ? AS tag, i FROM t WHERE s LIKE '%' ORDER BY tag, i",
                "SELECT ?1 AS tag, COUNT(*) FROM t WHERE EXISTS (SELECT ?1) GROUP BY tag",
            })
    void valueDecidesTypesAndLabels(String sql) throws SQLException {
        try (PreparedStatement h2 = database.h2().prepareStatement(sql);
                PreparedStatement millrace = database.millrace().prepareStatement(sql)) {
            for (Object value : List.of(2, new BigDecimal("2.50"), 0.5, 7L)) {
                compare(h2, millrace, value);
            }
        }
    }

    @Test
    void valueThatH2RejectsLeavesTheStatementUsable() throws SQLException {
        String sql = "SELECT id, i + ? FROM t WHERE s LIKE 'n%'";
        try (PreparedStatement h2 = database.h2().prepareStatement(sql);
                PreparedStatement millrace = database.millrace().prepareStatement(sql)) {
            Answer rejected = run(h2, new java.util.UUID(1, 1));
            assertTrue(rejected.failure().isPresent());
            run(millrace, new java.util.UUID(1, 1)).assertSameAs(rejected, false, sql);
            compare(h2, millrace, 1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, n FROM t LEFT JOIN UNNEST(?) WITH ORDINALITY u (wanted, n) ON id = wanted",
                "SELECT id FROM t WHERE id NOT IN (SELECT * FROM UNNEST(CAST(? AS BIGINT ARRAY)))",
                "SELECT id, wanted FROM t JOIN TABLE(wanted BIGINT = ?) u ON id = wanted",
            })
    void arrayBecomesATable(String sql) throws SQLException {
        database.assertSameInEngine(sql, (Object) new Integer[] {3, 1, null, 3});
        database.assertSameInEngine(sql, (Object) new Long[] {2L});
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT id, id IN (SELECT * FROM UNNEST(?)) FROM t", "SELECT c1 + 1 FROM UNNEST(?)"})
    void usesOfAnUntypedColumnStayInH2(String sql) throws SQLException {
        database.assertSame(sql, (Object) new Integer[] {1}).assertH2("leaves open", sql);
    }

    @Test
    void derivedTableThatH2TypesInTwoWaysStaysInH2() throws SQLException {
        String sql = "SELECT * FROM (SELECT i / ? AS share FROM t WHERE s LIKE 'n%') shares";
        database.assertSame(sql, 2.5).assertH2("may decide the type", sql);
    }

    @Test
    void rowLimitIsComputed() throws SQLException {
        database.assertSameInEngine(
                "SELECT id FROM t ORDER BY id OFFSET (? - 1) * 2 ROWS FETCH FIRST CAST(? AS INT) ROWS ONLY", 2, "2");
    }

    private static Answer compare(PreparedStatement h2, PreparedStatement millrace, Object value) throws SQLException {
        Answer expected = run(h2, value);
        run(millrace, value).assertSameAs(expected, false, h2.toString());
        Routing.last(millrace.getConnection()).assertEngine(h2.toString());
        return expected;
    }

    private static Answer run(PreparedStatement statement, Object value) throws SQLException {
        statement.setObject(1, value);
        return Answer.of(statement::executeQuery);
    }
}
