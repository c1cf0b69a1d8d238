package dev.millrace.tests.plans;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Names and values reach generated SQL as what they are, however much they look like SQL. */
class GeneratedSqlTest {
    private static final String TABLE = "\"o'dd \"\"schema\"\"\".\"t?1; -- /*\"";
    private static final String KEY = "\"select\"";
    private static final String TEXT = "\"a\"\" b\n? \\ $1 \u00e4\ud83d\ude00\"";
    private static final List<String> TEXTS =
            List.of("it's", "' OR 1 = 1 --", "?1", "\\", "%_", "$$", "{d '2024'}", "\u00e4\ud83d\ude00\n", "");

    private static TestDatabase database;
    private static ConnectionPair auto;

    @BeforeAll
    static void open() throws SQLException {
        database = TestDatabase.inMemory(
                EngineVariant.DEFAULT,
                "CREATE SCHEMA \"o'dd \"\"schema\"\"\"",
                "CREATE TABLE " + TABLE + "(" + KEY + " INT PRIMARY KEY, " + TEXT
                        + " VARCHAR, c1 NUMERIC(9, 2), t1 TIMESTAMP(9))",
                "INSERT INTO " + TABLE + " SELECT x, 'plain', x / 4.0, TIMESTAMP '2024-01-01 00:00:00.123456789'"
                        + " FROM SYSTEM_RANGE(0, 100000)",
                "CREATE TABLE wanted(k INT) AS VALUES 0, 1, 1, 7, -1, NULL",
                "CREATE VIEW both_halves(k, v, n, moment) AS SELECT * FROM " + TABLE + " UNION ALL SELECT * FROM "
                        + TABLE);
        try (PreparedStatement update =
                database.h2().prepareStatement("UPDATE " + TABLE + " SET " + TEXT + " = ? WHERE " + KEY + " = ?")) {
            for (int key = 0; key < TEXTS.size(); key++) {
                update.setString(1, TEXTS.get(key));
                update.setInt(2, key);
                update.executeUpdate();
            }
        }
        auto = new ConnectionPair(database.h2(), database.connect(";millrace.mode=auto"));
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    static List<String> texts() {
        return TEXTS;
    }

    @ParameterizedTest
    @MethodSource("texts")
    void textStaysTextAsParameterAndAsLiteral(String text) throws SQLException {
        String sql = "SELECT k, v FROM both_halves WHERE v <> ? ORDER BY k LIMIT 20";

        assertRunsAsGeneratedSql(sql, text);
        assertRunsAsGeneratedSql(sql.replace("?", "'" + text.replace("'", "''") + "'"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, n * 1.50, -0.001, 1E+3 FROM both_halves ORDER BY k LIMIT 6",
                "SELECT k, 9223372036854775807, -2147483648, 12345678901234567890123 FROM both_halves ORDER BY k LIMIT 6",
                "SELECT k, '  it''s ', TRUE, DATE '0001-01-01' FROM both_halves ORDER BY k LIMIT 6",
                "SELECT k, CAST('NaN' AS DOUBLE PRECISION), CAST(NULL AS INT) FROM both_halves ORDER BY k LIMIT 6",
                "SELECT k, moment FROM both_halves WHERE moment > TIMESTAMP '2024-01-01 00:00:00.123456788' ORDER BY k LIMIT 6",
                "SELECT k, v FROM both_halves WHERE v NOT LIKE '!%!_' ESCAPE '!' ORDER BY k LIMIT 12",
                "SELECT k, COALESCE(n, 1), CASE WHEN k > 1 THEN n ELSE 0.125 END FROM both_halves ORDER BY k LIMIT 6",
                "SELECT k FROM both_halves WHERE n NOT IN (0.25, 0.5, 1) ORDER BY k LIMIT 6",
                "SELECT COUNT(*), SUM(n), MIN(v) FROM (SELECT * FROM both_halves ORDER BY k LIMIT 6)"
            })
    void valuesKeepTheirTypesAndScales(String sql) throws SQLException {
        assertRunsAsGeneratedSql(sql);
    }

    @Test
    void lookUpsQuoteNamesAndBindKeys() throws SQLException {
        String sql = "SELECT /*+ INDEX_JOIN(o) */ o." + TEXT + " FROM wanted w JOIN " + TABLE + " o ON o." + KEY
                + " = w.k WHERE o." + TEXT + " <> ?";

        assertEquals(
                "hybrid",
                database.through(EngineVariant.DEFAULT)
                        .assertSame(sql, TEXTS.get(0))
                        .route());
    }

    @Test
    void generatedSqlSeesTheTransactionsOwnWrites() throws SQLException {
        Connection connection = database.connect(";millrace.mode=auto");
        connection.setAutoCommit(false);
        Sql.execute(connection, "INSERT INTO " + TABLE + "(" + KEY + ") VALUES -5");

        Routing routing =
                ConnectionPair.inOneSession(connection).assertSame("SELECT k FROM both_halves ORDER BY k LIMIT 4");
        connection.rollback();

        assertGenerated(routing, "an open transaction");
    }

    @Test
    void unicodeNamesWithAnotherEscapeAreLeftToH2() throws SQLException {
        ConnectionPair pair = database.through(EngineVariant.DEFAULT);

        pair.assertSameInEngine("SELECT U&\"\\004B\" FROM wanted");
        pair.assertSameInH2("SELECT U&\"!004B\" UESCAPE '!' FROM wanted", "not supported");
    }

    private static void assertRunsAsGeneratedSql(String sql, Object... parameters) throws SQLException {
        assertGenerated(auto.assertSame(sql, parameters), sql);
    }

    private static void assertGenerated(Routing routing, String sql) {
        assertTrue(Set.of("rewritten", "hybrid").contains(routing.route()), () -> routing + " for " + sql);
        assertEquals(0, database.engine().store().totalBytes(), "bytes in the column store");
    }
}
