package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.Answer;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The one statement that reads for the engine: what is pushed into it, and that values and order survive it. */
class RemoteReadTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private TestDatabase database;

    @BeforeEach
    void open() throws SQLException {
        database = SERVER.open(
                EngineVariant.SMALL_PARALLEL,
                "CREATE TABLE item (id INT PRIMARY KEY, shelf INT, price DECIMAL(8, 2), note VARCHAR(20))",
                "INSERT INTO item SELECT X, MOD(X * 7, 13), X * 0.25, 'n' || X FROM SYSTEM_RANGE(1, 5000)",
                "CREATE INDEX item_shelf ON item (shelf)",
                "CREATE TABLE heap (shelf INT, label VARCHAR(9))",
                "INSERT INTO heap SELECT MOD(X * 5, 13), 'h' || X FROM SYSTEM_RANGE(1, 40)",
                "CREATE INDEX heap_shelf ON heap (shelf DESC, label)");
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @Test
    void aLargeObjectStaysOnTheServer() throws SQLException {
        database.execute("CREATE TABLE page (id INT, body CLOB) AS VALUES (1, REPEAT('x', 999))");
        database.assertSameInH2("SELECT * FROM page", "CHARACTER LARGE OBJECT");
        database.assertSameInEngine("SELECT MAX(id) FROM (SELECT * FROM page)");
    }

    @Test
    void filtersColumnsAndLimitsAreTheServersWork() throws SQLException {
        String sql = "SELECT note FROM item WHERE price > 10 LIMIT 7";
        StatementLog log = new StatementLog(database.h2());
        database.assertSameInEngine(sql);
        assertEquals(List.of(7L), log.rowsOfReads());
        String plan =
                Sql.firstColumn(database.millrace(), "EXPLAIN MILLRACE " + sql).get(0);
        assertTrue(plan.startsWith("Route: engine") && plan.contains("H2 [note]"), plan);
    }

    @Test
    void aLimitStaysAboveAFilterThatOnlyTheEngineTests() throws SQLException {
        StatementLog log = new StatementLog(database.h2());
        database.assertSameInOrder("SELECT id FROM item WHERE id <= 900 AND SQRT(id) > 20 LIMIT 5")
                .assertEngine("limit");
        assertEquals(List.of(900L), log.rowsOfReads());
    }

    @Test
    void allTablesComeInOneStatement() throws SQLException {
        StatementLog log = new StatementLog(database.h2());
        database.assertSameInEngine(
                "SELECT label, SUM(price) FROM item i JOIN heap h ON h.shelf = i.shelf GROUP BY label");
        assertEquals(List.of(5040L), log.rowsOfReads());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM item %s WHERE shelf > 10",
                "SELECT label FROM heap %s WHERE shelf < 9",
                "SELECT shelf, label FROM heap %s",
                "SELECT label FROM heap %s WHERE shelf < 9 LIMIT 6 OFFSET 3",
                "SELECT id FROM item %s ORDER BY shelf DESC, id DESC LIMIT 9"
            })
    void rowsArriveInRowKeyOrderWhicheverIndexFindsThem(String sql) throws SQLException {
        Answer scanned = Answer.of(database.h2(), sql.formatted("USE INDEX ()"));
        Answer.of(database.millrace(), sql.formatted("")).assertSameAs(scanned, true, sql);
        Routing.last(database.millrace()).assertEngine(sql);
    }

    @Test
    void theUnionChangesNoValue() throws SQLException {
        String columns = "(id INT, c CHAR(%d), n NUMERIC(9, %d), e ENUM(%s), t TIMESTAMP(%d), a INT ARRAY, f %s)";
        String row = " VALUES (1, 'x', 1.2345, 'b', TIMESTAMP '2020-01-01 10:00:00.123456', ARRAY[1, 2], 0.1)";
        database.execute(
                "CREATE TABLE one " + columns.formatted(2, 1, "'a', 'b'", 0, "REAL"),
                "CREATE TABLE two " + columns.formatted(7, 4, "'b', 'c'", 6, "DOUBLE PRECISION"),
                "INSERT INTO one" + row,
                "INSERT INTO two" + row);
        database.assertSameInEngine("SELECT * FROM one JOIN two ON one.id = two.id");
    }

    @Test
    void namesAndValuesStayText() throws SQLException {
        String table = "\"a\"\" {fn x} ?1 --\"";
        database.execute(
                "CREATE TABLE " + table + " (\"b'\"\" %s\" VARCHAR, n INT)",
                "INSERT INTO " + table + " VALUES ('''; --', 2), ('y', 1)");
        database.assertSameInEngine("SELECT * FROM " + table + " WHERE \"b'\"\" %s\" = ?", "'; --");
        database.assertSameInOrder("SELECT * FROM " + table).assertEngine("all rows");
    }

    @Test
    void whatTheStatementCannotCarryStaysOnTheServer() throws SQLException {
        database.execute(
                "CREATE TABLE odd (\"_ROWID_\" INT) AS VALUES 2, 1",
                "CREATE TABLE padded (a CHAR(3) ARRAY) AS VALUES ARRAY['x']");
        database.assertSameInH2("SELECT * FROM odd", "_ROWID_");
        database.assertSameInH2("SELECT * FROM padded", "array of CHAR");
    }

    @Test
    void parametersAreReadForEachExecution() throws SQLException {
        String sql = "SELECT label, COUNT(*) FROM item i JOIN heap h ON h.shelf = i.shelf"
                + " WHERE price < ? AND label LIKE ? GROUP BY label";
        try (PreparedStatement prepared = database.millrace().prepareStatement(sql)) {
            prepared.setInt(1, 1);
            assertEquals("90012", Answer.of(prepared::executeQuery).sqlState());
            for (Object price : Arrays.asList(100, new BigDecimal("3.30"), null, 100)) {
                prepared.setObject(1, price);
                prepared.setString(2, "h1%");
                Answer.of(prepared::executeQuery).assertSameAs(Answer.of(database.h2(), sql, price, "h1%"), true, sql);
                Routing.last(database.millrace()).assertEngine(sql + price);
            }
        }
    }

    @Test
    void maxRowsLimitsTheResultAndNotTheInputs() throws SQLException {
        try (Statement statement = database.millrace().createStatement()) {
            statement.setMaxRows(2);
            assertEquals(
                    Sql.firstColumn(database.h2(), "SELECT SUM(id) FROM item GROUP BY shelf ORDER BY 1 LIMIT 2"),
                    Sql.firstColumn(statement.executeQuery("SELECT SUM(id) FROM item GROUP BY shelf ORDER BY 1")));
        }
        Routing.last(database.millrace()).assertEngine("maxRows");
    }

    @Test
    void aResultThatIsStillBeingFetchedSurvivesManyReads() throws SQLException {
        try (Statement statement = database.millrace().createStatement();
                ResultSet open = statement.executeQuery("SELECT /*+ MILLRACE(off) */ id FROM item")) {
            for (int run = 0; run < 40; run++) {
                database.assertSameInEngine("SELECT COUNT(*) FROM heap WHERE shelf > " + run);
            }
            assertEquals(5000, Sql.firstColumn(open).size());
        }
    }

    @Test
    void rowsBeyondTheBudgetLeaveTheQueryToTheServer() throws SQLException {
        Sql.execute(database.millrace(), "SET MILLRACE memory = '1k'");
        database.assertSameInH2("SELECT note, COUNT(*) FROM item GROUP BY note", "memory");
    }
}
