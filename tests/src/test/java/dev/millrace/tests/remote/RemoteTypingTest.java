package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a client cannot know of the server's types must cost neither an answer nor the connection. */
class RemoteTypingTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @AutoClose
    private final TestDatabase database = SERVER.open(
            EngineVariant.TINY_SERIAL,
            "CREATE TABLE t (id INT PRIMARY KEY, i INT, s VARCHAR(9), a INT ARRAY)",
            "INSERT INTO t VALUES (1, 7, 'new', ARRAY[1]), (2, 2, 'old', NULL)");

    RemoteTypingTest() throws SQLException {}

    @Test
    void parameterThatTheServerMayRetypeStaysThere() throws SQLException {
        String sql = "SELECT id, i / ? FROM t";
        try (PreparedStatement h2 = database.h2().prepareStatement(sql);
                PreparedStatement millrace = database.millrace().prepareStatement(sql)) {
            database.execute("SET LOCK_TIMEOUT 5000");
            h2.setDouble(1, 2.5);
            millrace.setDouble(1, 2.5);
            Answer.of(millrace::executeQuery).assertSameAs(Answer.of(h2::executeQuery), false, sql);
            Routing.last(database.millrace()).assertH2("may decide the type", sql);
        }
        database.assertSameInEngine(sql, 2);
    }

    @Test
    void patternMayBeAParameterOutsideTheSelectList() throws SQLException {
        database.assertSameInEngine("SELECT id FROM t WHERE s LIKE '%' || ? || '%'", "e");
        database.assertSame("SELECT s LIKE ? FROM t", "new").assertH2("metadata", "a label that follows the pattern");
    }

    @Test
    void queryOfATypeThatH2CannotSendKeepsTheConnection() throws SQLException {
        assertTrue(
                Answer.of(database.millrace(), "SELECT i * a FROM t").failure().isPresent());
        database.assertSameInEngine("SELECT SUM(i) FROM t");
    }

    @Test
    void histogramOfIntervalsKeepsItsCounts() throws SQLException {
        database.execute(
                "CREATE TABLE span (d INTERVAL DAY) AS SELECT INTERVAL '1' DAY * MOD(x, 2) FROM SYSTEM_RANGE(1, 5)");
        database.assertSameInH2("SELECT CAST(HISTOGRAM(d) AS VARCHAR ARRAY) AS counts FROM span", "intervals");
        database.assertSameInEngine("SELECT CAST(HISTOGRAM(i) AS VARCHAR ARRAY) AS counts FROM t");
    }
}
