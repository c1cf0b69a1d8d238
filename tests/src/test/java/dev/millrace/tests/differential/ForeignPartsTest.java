package dev.millrace.tests.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.planner.type.ReasonCode;
import dev.millrace.tests.fuzz.UserObjects;
import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Variables, files, links and users' code change unseen by the column store, so no plan or result may outlive them.
 * {@code cases/constructs/foreign-parts.sql} has their plain uses. Public, since H2 calls the functions.
 */
public class ForeignPartsTest {
    private static final Set<Thread> CALLERS = ConcurrentHashMap.newKeySet();
    private static final AtomicInteger PRODUCED = new AtomicInteger();

    @AutoClose
    private final TestDatabase database = TestDatabase.reusingResults(
            EngineVariant.TINY_PARALLEL,
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, d VARCHAR) AS SELECT x, MOD(x, 7), '2024-03-' || (1 + MOD(x, 28)) FROM SYSTEM_RANGE(1, 600)");

    private final ConnectionPair session = ConnectionPair.inOneSession(database.millrace());

    @TempDir
    private Path directory;

    ForeignPartsTest() throws SQLException {}

    public static int noted(int value) {
        CALLERS.add(Thread.currentThread());
        return value;
    }

    public static ResultSet produced(int count) {
        PRODUCED.incrementAndGet();
        return UserObjects.numbers(count);
    }

    public static int connected(Connection connection, int value) {
        return value;
    }

    @Test
    void usersCodeRunsOnTheCallingThread() throws SQLException {
        declare("noted");
        database.execute("CREATE DOMAIN seen AS INT CHECK (noted(VALUE) > 0)");
        database.assertSameInEngine(
                "SELECT noted(x.a), SUM(noted(y.id)) FROM t x JOIN t y ON noted(x.id) = y.a GROUP BY noted(x.a)");
        database.assertSameInEngine("SELECT MAX(CAST(id AS seen)) FROM t WHERE noted(a) > 2");
        assertEquals(Set.of(Thread.currentThread()), CALLERS);
    }

    @Test
    void functionThatTakesAConnectionStaysInH2() throws SQLException {
        declare("connected");
        database.assertSameInH2("SELECT connected(a) FROM t", "takes a connection");
    }

    @Test
    void redefinedFunctionIsNotRemembered() throws SQLException {
        for (String method : List.of("bitCount", "signum", "reverse")) {
            database.execute(
                    "DROP ALIAS IF EXISTS f", "CREATE ALIAS f DETERMINISTIC FOR 'java.lang.Integer." + method + "'");
            database.assertSameInEngine("SELECT MAX(f(a)), f(6), MIN(f(k)) FROM (SELECT a, 3 AS k FROM t)");
        }
    }

    @Test
    void newConstraintOfADomainIsTested() throws SQLException {
        String sql = "SELECT SUM(CAST(a AS digit)) FROM t";
        database.execute("CREATE DOMAIN digit AS INT");
        database.assertSameInEngine(sql);
        database.execute("ALTER DOMAIN digit ADD CONSTRAINT low CHECK (VALUE < 5)");
        // Some versions of H2 would still give the oracle its last result.
        assertEquals("23513", Answer.of(database.millrace(), sql).sqlState());
        database.execute(
                "ALTER DOMAIN digit DROP CONSTRAINT low", "ALTER DOMAIN digit ADD CHECK (VALUE IN (SELECT a FROM t))");
        database.assertSameInH2(sql, "more than the value");
    }

    @Test
    void variableIsReadForEachExecution() throws SQLException {
        String sql = "SELECT COUNT(*), MAX(a + @v), @v IS NULL FROM t WHERE a > @v OR @v IS NULL";
        for (String value : List.of("2", "4", "2.5", "NULL", "3")) {
            session.execute("SET @v = " + value);
            session.assertSameInEngine(sql);
        }
        // Unlike SET, this moves none of H2's counters.
        session.execute("SELECT @v := 5");
        session.assertSameInEngine(sql);
        ConnectionPair other = ConnectionPair.inOneSession(database.connect(""));
        other.execute("SET @v = 1");
        other.assertSame(sql);
    }

    @Test
    void variableMayBeALimitOrTheArgumentOfATableFunction() throws SQLException {
        declare("produced");
        for (String assignment : List.of("SET @n = 2", "SET @n = 4", "SELECT @n := 3")) {
            session.execute(assignment);
            String count = Sql.firstColumn(session.h2(), "SELECT @n").get(0);
            for (String sql : List.of(
                    "SELECT id FROM t ORDER BY id LIMIT @n",
                    "SELECT n FROM produced(@n)",
                    "SELECT x FROM SYSTEM_RANGE(2, @n + 1)")) {
                assertEquals(
                        count,
                        Integer.toString(
                                Sql.firstColumn(database.millrace(), sql).size()),
                        sql);
                Routing.last(database.millrace()).assertEngine(sql);
            }
        }
    }

    @Test
    void tableFunctionIsProducedOnceForAllItsReaders() throws SQLException {
        declare("produced");
        String sql =
                "SELECT COUNT(*) FROM t LEFT JOIN produced(5) p ON p.n = t.a WHERE t.a NOT IN (SELECT m FROM produced(5) WHERE n < 3)";
        database.assertSameInEngine(sql);
        try (PreparedStatement statement = database.millrace().prepareStatement(sql)) {
            int before = PRODUCED.get();
            statement.executeQuery().close();
            // H2 first calls it for its columns.
            assertEquals(before + 2, PRODUCED.get());
        }
        for (int count : List.of(3, 6)) {
            database.assertSameInEngine("SELECT COUNT(*) FROM t JOIN produced(?) p ON p.n = t.a", count);
        }
    }

    @Test
    void fileIsReadForEachExecution() throws IOException, SQLException {
        Path file = directory.resolve("codes.csv");
        String sql = "SELECT * FROM CSVREAD('" + file + "') c JOIN t ON t.id = c.id";
        for (String content : List.of(
                "ID,NAME\n1,a\n2,b\n", "ID,NAME\n3,c\n4,\n", "NAME,ID,MORE\nd,5,e\n", "NAME,ID,REST\nd,5,e\n")) {
            Files.writeString(file, content);
            database.assertSameInEngine(sql);
        }
        Files.delete(file);
        assertEquals("90028", Answer.of(database.h2(), sql).sqlState());
        assertEquals("90028", Answer.of(database.millrace(), sql).sqlState());
    }

    @Test
    void linkedTableIsReadForEachExecution() throws SQLException {
        try (TestDatabase far = TestDatabase.inMemory(
                EngineVariant.DEFAULT, "CREATE TABLE far (a INT, note CLOB) AS VALUES (5, 'x'), (6, 'y')")) {
            database.execute("CREATE LINKED TABLE near ('', 'jdbc:h2:" + far.location() + "', '', '', 'FAR')");
            String sql = "SELECT t.a, COUNT(*) FROM t JOIN near USING (a) GROUP BY t.a";
            database.assertSameInEngine(sql);
            far.execute("UPDATE far SET a = a - 3");
            database.assertSameInEngine(sql);
            database.assertSameInH2("SELECT note FROM near", "NOTE");
            database.execute("DROP TABLE near");
        }
    }

    @Test
    void rightsAreThoseOfH2() throws IOException, SQLException {
        Path file = Files.writeString(directory.resolve("ids.csv"), "ID\n1\n");
        database.execute(
                "CREATE USER bob PASSWORD 'b' ADMIN", "CREATE USER eve PASSWORD 'e'", "GRANT SELECT ON t TO bob");
        String login = ";USER=bob;PASSWORD=b";
        ConnectionPair bob = new ConnectionPair(database.connectToH2(login), database.connect(login));
        String reading = "SELECT a FROM t JOIN CSVREAD('" + file + "') c ON c.id = t.id";
        String users = "SELECT user_name FROM information_schema.users JOIN t ON t.id = 1";
        bob.assertSameInEngine(reading);
        bob.assertSameInEngine(users);
        database.execute("ALTER USER bob ADMIN FALSE");
        assertEquals("90040", Answer.of(bob.millrace(), reading).sqlState());
        bob.assertSameInEngine(users);
    }

    @Test
    void viewOverAForeignPartIsNotKept() throws SQLException {
        database.execute("CREATE VIEW wide AS SELECT COUNT(*) AS n FROM t JOIN information_schema.tables ON t.id = 1");
        Sql.execute(database.millrace(), "SET MILLRACE materialize = 'wide'");
        database.assertSameInEngine("SELECT * FROM wide");
        database.execute("CREATE TABLE another (a INT)");
        database.assertSameInEngine("SELECT * FROM wide");
    }

    @Test
    void datesAreParsedAsInPostgreSqlMode() throws SQLException {
        database.execute("SET MODE PostgreSQL");
        database.assertSameInEngine(
                "SELECT TO_DATE(d, 'YYYY-MM-DD'), TO_TIMESTAMP(d, 'YYYY-MM-DD') FROM t WHERE TO_DATE(d, 'YYYY-MM-DD') > TO_DATE('2024-03-20', 'YYYY-MM-DD')");
        String ofThisYear = "SELECT MAX(TO_DATE(SUBSTRING(d, 6), 'MM-DD')) FROM t";
        database.assertSameInEngine(ofThisYear);
        assertEquals(ReasonCode.MODE_ENGINE, database.assertSame(ofThisYear).code());
    }

    private void declare(String function) throws SQLException {
        database.execute(
                "CREATE ALIAS " + function + " DETERMINISTIC FOR '" + getClass().getName() + "." + function + "'");
    }
}
