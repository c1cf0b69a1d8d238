package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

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
        database.assertSameInEngine("SELECT id, i / CAST(? AS INT) FROM t", 2);
    }

    /** The server types the statement by the first value after the SET, and keeps that type for the second. */
    @ParameterizedTest
    @MethodSource("valuesOfTwoClasses")
    void parameterMayChangeItsClass(String condition, Object first, Object second) throws SQLException {
        String sql = "SELECT id FROM t WHERE " + condition;
        try (PreparedStatement h2 = database.h2().prepareStatement(sql);
                PreparedStatement millrace = database.millrace().prepareStatement(sql)) {
            database.execute("SET LOCK_TIMEOUT 5000");
            for (Object value : List.of(first, second)) {
                h2.setObject(1, value);
                millrace.setObject(1, value);
                Answer.of(millrace::executeQuery).assertSameAs(Answer.of(h2::executeQuery), false, sql);
                Routing.last(database.millrace()).assertH2("may decide the type", sql);
            }
        }
    }

    static List<Arguments> valuesOfTwoClasses() {
        return List.of(
                Arguments.of("i / ? > 3", 2.5, 2),
                Arguments.of("i / ? > 2", 2, 2.5),
                Arguments.of(
                        "CAST(COALESCE(?, DATEADD(DAY, i, DATE '2020-01-01')) AS VARCHAR) = '2020-01-01'",
                        LocalDateTime.of(2020, 1, 1, 9, 0),
                        LocalDate.of(2020, 1, 1)));
    }

    @Test
    void parameterThatDecidesNoTypeKeepsTheRoute() throws SQLException {
        database.assertSameInEngine(
                "SELECT id FROM t WHERE i BETWEEN ? AND ? AND s IN (?, ?) AND SUBSTRING(s, ?) <> ? AND DATEADD(DAY, ?, DATE '2020-01-01') > ?",
                1,
                9,
                "new",
                "old",
                2,
                "ld",
                3,
                LocalDate.of(2020, 1, 2));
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
}
