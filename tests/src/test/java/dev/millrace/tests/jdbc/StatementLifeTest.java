package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens around an engine's result is what happens around H2's. Each test plays one script on both. */
class StatementLifeTest {
    private static final String QUERY = "SELECT a AS first, a AS \"first\", a + 1, b, -b AS b FROM t";

    @AutoClose
    private final TestDatabase database = TestDatabase.inMemory(
            EngineVariant.DEFAULT, "CREATE TABLE t (a INT, b INT) AS VALUES (1, 10), (2, NULL), (3, 30)");

    private interface Script {
        void play(Connection connection, Diary diary) throws Exception;
    }

    private interface Step {
        Object run() throws Exception;
    }

    /** What a script has seen: values, and the classes and codes of exceptions. */
    private final class Diary {
        private final List<String> entries = new ArrayList<>();

        void note(Step... steps) throws Exception {
            for (Step step : steps) {
                try {
                    entries.add(String.valueOf(step.run()));
                } catch (SQLException | InvocationTargetException e) {
                    Throwable cause = e instanceof SQLException ? e : e.getCause();
                    entries.add(
                            cause.getClass().getName() + (cause instanceof SQLException sql ? sql.getErrorCode() : ""));
                }
            }
        }

        /** Also makes sure that, through Millrace, the result is the engine's. */
        ResultSet query(Statement statement) throws SQLException {
            ResultSet result = statement instanceof PreparedStatement prepared
                    ? prepared.executeQuery()
                    : statement.executeQuery(QUERY);
            if (statement.getConnection() == database.millrace()) {
                Routing.last(database.millrace()).assertEngine(QUERY);
            }
            return result;
        }
    }

    StatementLifeTest() throws SQLException {}

    @Test
    void columnsAreFoundByLabel() throws Exception {
        assertSameStory((connection, diary) -> {
            ResultSet result = diary.query(connection.createStatement());
            for (String label :
                    Arrays.asList("first", "FIRST", "a", "A + 1", "b", "t.b", "T.A", "PUBLIC.T.B", "", "c", null)) {
                diary.note(() -> result.findColumn(label));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            ints = {Statement.CLOSE_CURRENT_RESULT, Statement.KEEP_CURRENT_RESULT, Statement.CLOSE_ALL_RESULTS, 99})
    void moreResultsKeepsOrClosesTheCurrentOne(int option) throws Exception {
        assertSameStory((connection, diary) -> {
            for (Statement statement : statements(connection)) {
                ResultSet result = diary.query(statement);
                diary.note(() -> statement.getMoreResults(option), result::isClosed, result::next);
                diary.note(
                        () -> statement.getResultSet() == result,
                        statement::getUpdateCount,
                        statement::getLargeUpdateCount);
                diary.note(() -> statement.getGeneratedKeys().next());
            }
        });
    }

    @Test
    void closeOnCompletionWaitsForTheApplicationToCloseAResult() throws Exception {
        assertSameStory((connection, diary) -> {
            for (Statement statement : statements(connection)) {
                statement.closeOnCompletion();
                ResultSet first = diary.query(statement);
                ResultSet second = diary.query(statement);
                diary.note(first::isClosed, statement::isClosed, () -> Sql.firstColumn(second), statement::isClosed);
                second.close();
                diary.note(statement::isClosed);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {ResultSet.HOLD_CURSORS_OVER_COMMIT, ResultSet.CLOSE_CURSORS_AT_COMMIT})
    void resultIsHeldAcrossCommitAndRollback(int holdability) throws Exception {
        assertSameStory((connection, diary) -> {
            connection.setAutoCommit(false);
            connection.setHoldability(holdability);
            Statement statement =
                    connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
            Sql.execute(connection, "INSERT INTO t VALUES (4, 40)");
            ResultSet result = diary.query(statement);
            diary.note(result::next, result::getHoldability, statement::getResultSetHoldability);
            connection.rollback();
            diary.note(result::isClosed, result::next, () -> result.getInt(1));
            connection.commit();
            diary.note(result::isClosed, () -> Sql.firstColumn(result), () -> Sql.firstColumn(diary.query(statement)));
        });
    }

    @Test
    void thereAreNoWarningsAndNoUpdates() throws Exception {
        assertSameStory((connection, diary) -> {
            Statement statement = connection.createStatement();
            ResultSet result = diary.query(statement);
            diary.note(connection::getWarnings, statement::getWarnings, result::getWarnings, result::next);
            noteEveryMethod(ResultSet.class, result, diary);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"result", "statement", "connection"})
    void everyMethodAfterClose(String closed) throws Exception {
        assertSameStory((connection, diary) -> {
            PreparedStatement statement = connection.prepareStatement(QUERY);
            ResultSet result = diary.query(statement);
            ResultSetMetaData columns = result.getMetaData();
            result.next();
            Map.<String, AutoCloseable>of("result", result, "statement", statement, "connection", connection)
                    .get(closed)
                    .close();
            diary.note(() -> result.getInt(1), () -> result.findColumn("b"), () -> columns.getColumnLabel(1));
            noteEveryMethod(ResultSet.class, result, diary);
            noteEveryMethod(PreparedStatement.class, statement, diary);
            if (connection.isClosed()) {
                diary.note(() -> connection.prepareStatement(QUERY), () -> connection.isValid(1));
                noteEveryMethod(Connection.class, connection, diary);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a, {d '2020-02-29'} AS d, {t '12:00:01'} AS t, {ts '2020-02-29 12:00:01.5'} AS ts FROM t",
                "SELECT {fn ucase({fn concat('x', a)})} AS v, '{fn kept}' AS w FROM t",
                "SELECT a FROM t WHERE CONCAT(a, '%') LIKE '_!%' {escape '!'}",
                "SELECT x.a, y.b FROM {oj t x LEFT OUTER JOIN t y ON x.a = y.a + 1}"
            })
    void escapesRunInTheEngine(String sql) throws SQLException {
        database.assertSameInEngine(sql);
        try (PreparedStatement millrace = database.millrace().prepareStatement(sql)) {
            Answer.of(millrace::executeQuery).assertSameAs(Answer.of(database.h2(), sql), false, sql);
            Routing.last(database.millrace()).assertEngine(sql);
        }
    }

    private void assertSameStory(Script script) throws Exception {
        Connection keepsDatabaseOpen = database.connectToH2("");
        Diary expected = new Diary();
        Diary actual = new Diary();
        script.play(database.h2(), expected);
        script.play(database.millrace(), actual);
        assertFalse(expected.entries.isEmpty() || keepsDatabaseOpen.isClosed());
        assertEquals(String.join("\n", expected.entries), String.join("\n", actual.entries));
    }

    private static List<Statement> statements(Connection connection) throws SQLException {
        return List.of(connection.createStatement(), connection.prepareStatement(QUERY), connection.prepareCall(QUERY));
    }

    /** Those without parameters, in a fixed order. Of an object, only its presence is noted. */
    private static void noteEveryMethod(Class<?> type, Object target, Diary diary) throws Exception {
        for (Method method : Arrays.stream(type.getMethods())
                .filter(method ->
                        method.getParameterCount() == 0 && !method.getName().equals("close"))
                .sorted(Comparator.comparing(Method::getName))
                .toList()) {
            diary.note(method::getName, () -> {
                Object value = method.invoke(target);
                return method.getReturnType().isPrimitive() ? value : value != null;
            });
        }
    }
}
