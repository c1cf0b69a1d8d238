package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction on a server starts and ends where it would with H2's driver. */
class RemoteTransactionTest {
    private static final List<String> MODES = List.of("auto", "engine", "off");
    private static final String READ = "SELECT v FROM t";
    private static final String JOIN = "SELECT SUM(a.v) FROM gone a JOIN gone b ON a.v = b.v";

    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @AutoClose
    private final TestDatabase database = SERVER.open(
            EngineVariant.TINY_SERIAL,
            "CREATE TABLE t (v INT) AS VALUES 0",
            "CREATE TABLE u (v INT) AS VALUES 0",
            "CREATE SCHEMA other",
            "CREATE TABLE other.t (v INT) AS VALUES -1");

    RemoteTransactionTest() throws SQLException {}

    interface Call {
        void on(Connection connection) throws SQLException;
    }

    static Stream<Named<Call>> callsOfAnyDriver() {
        return Stream.of(
                Named.of(
                        "prepare",
                        connection -> connection.prepareStatement(READ).getMetaData()),
                Named.of(
                        "prepare a call",
                        connection -> connection.prepareCall(READ).close()),
                Named.of("syntax error", connection -> Answer.of(connection, "SELECT v FROM t WHERE")),
                Named.of("missing table", connection -> Answer.of(connection, "SELECT v FROM missing")),
                Named.of("missing table in a join", connection -> Answer.of(connection, JOIN)),
                Named.of("parameter in a plain statement", connection -> Answer.of(connection, READ + " WHERE v = ?")),
                Named.of(
                        "unset parameter",
                        connection -> Answer.of(connection.prepareStatement(READ + " WHERE v = ?")::executeQuery)),
                Named.of("failing EXPLAIN", connection -> Answer.of(connection, "EXPLAIN SELECT v FROM missing")),
                Named.of("EXPLAIN", connection -> Answer.of(connection, "EXPLAIN SELECT SUM(v) FROM u")),
                Named.of("query", connection -> Answer.of(connection, "SELECT SUM(v) FROM t")),
                Named.of("query of another table", connection -> Answer.of(connection, "SELECT SUM(v) FROM u")),
                Named.of("query without a table", connection -> Answer.of(connection, "SELECT 1")),
                Named.of("query that needs no row", connection -> Answer.of(connection, READ + " WHERE 1 = 0")),
                Named.of(
                        "query that needs one table",
                        connection -> Answer.of(connection, "SELECT DISTINCT u.v FROM u LEFT JOIN t ON t.v = u.v")),
                Named.of("failing query", connection -> Answer.of(connection, "SELECT SUM(1 / v) FROM u")));
    }

    @ParameterizedTest
    @MethodSource("callsOfAnyDriver")
    void theSnapshotIsFixedWhenH2WouldFixIt(Call call) throws SQLException {
        for (int level : List.of(Connection.TRANSACTION_SERIALIZABLE, Connection.TRANSACTION_REPEATABLE_READ)) {
            for (boolean autoCommit : List.of(false, true)) {
                boolean expected = fixesSnapshot(database.connectToH2(""), level, autoCommit, call);
                for (String mode : MODES) {
                    assertEquals(
                            expected,
                            fixesSnapshot(database.connect(";millrace.mode=" + mode), level, autoCommit, call),
                            mode + " at level " + level + (autoCommit ? " with auto-commit" : ""));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET MILLRACE memory = '64m'",
                "SHOW MILLRACE QUERIES",
                "SHOW MILLRACE SETTINGS",
                "SHOW MILLRACE CACHE",
                "SHOW MILLRACE LAST QUERY"
            })
    void ownStatementsNeitherStartNorEndATransaction(String sql) throws SQLException {
        Connection connection = database.connect(";AUTOCOMMIT=FALSE;millrace.memory=65m");
        Call call = own -> Sql.execute(own, sql);
        assertFalse(fixesSnapshot(connection, Connection.TRANSACTION_SERIALIZABLE, false, call));
        Connection writing = database.connect(";AUTOCOMMIT=FALSE");
        Sql.execute(writing, "INSERT INTO u VALUES 1", sql);
        assertEquals(List.of("0", "1"), Sql.firstColumn(writing, "SELECT v FROM u"));
        assertEquals(List.of("0"), Sql.firstColumn(database.h2(), "SELECT v FROM u"));
    }

    @Test
    void aCachedPlanForADroppedTableStartsNone() throws SQLException {
        database.execute("CREATE TABLE gone (v INT)");
        Connection connection = database.millrace();
        database.assertSameInEngine(JOIN);
        database.execute("DROP TABLE gone");
        Call call = own -> assertThrows(SQLException.class, () -> Sql.execute(own, JOIN));
        assertFalse(fixesSnapshot(connection, Connection.TRANSACTION_SERIALIZABLE, false, call));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET SCHEMA other", "SET SCHEMA_SEARCH_PATH other"})
    void aPreparedStatementNoticesOtherNames(String change) throws SQLException {
        Connection connection = database.millrace();
        Sql.execute(connection, "SET SCHEMA PUBLIC");
        try (PreparedStatement read = connection.prepareStatement(READ)) {
            Sql.execute(connection, "SET @unrelated = 1");
            read.executeQuery().close();
            Routing.last(connection).assertEngine(READ);
            Sql.execute(connection, change);
            read.executeQuery().close();
            Routing.last(connection).assertH2("current schema", READ);
        }
    }

    /** Whether a write of another session after the call stays hidden. Closes the connection. */
    private boolean fixesSnapshot(Connection connection, int level, boolean autoCommit, Call call) throws SQLException {
        try (connection) {
            connection.setTransactionIsolation(level);
            connection.setAutoCommit(autoCommit);
            call.on(connection);
            database.execute("UPDATE t SET v = v + 1");
            return !Sql.firstColumn(connection, READ).equals(Sql.firstColumn(database.h2(), READ));
        }
    }
}
