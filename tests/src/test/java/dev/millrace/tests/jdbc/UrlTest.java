package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.Driver;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Connecting through DriverManager, as an application does. */
class UrlTest {
    private final String location = TestDatabase.newMemoryLocation();

    @Test
    void driverIsFoundWithoutBeingNamed() throws SQLException {
        assertTrue(ServiceLoader.load(java.sql.Driver.class).stream().anyMatch(found -> found.type() == Driver.class));
        assertInstanceOf(Driver.class, DriverManager.getDriver("jdbc:millrace:h2:mem:"));
    }

    @Test
    void otherUrlsAreLeftToOtherDrivers() throws SQLException {
        assertFalse(new Driver().acceptsURL("jdbc:h2:mem:"));
        assertNull(new Driver().connect("jdbc:h2:mem:", new Properties()));
    }

    @Test
    void settingsOfH2AndOfMillraceCanBeMixed() throws SQLException {
        String url = "jdbc:millrace:h2:" + location
                + ";millrace.threads=2;INIT=CREATE TABLE t (a INT)\\;INSERT INTO t VALUES 4, 5;MILLRACE.Mode=ENGINE;USER=ann";
        try (Connection connection = DriverManager.getConnection(url)) {
            assertEquals(List.of("9"), Sql.firstColumn(connection, "SELECT SUM(a) FROM t"));
            Routing.last(connection).assertEngine(url);
            assertEquals("ANN", connection.getMetaData().getUserName());
        }
    }

    @Test
    void byDefaultCostChoosesTheRoute() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:millrace:h2:" + location)) {
            Sql.execute(
                    connection, "CREATE TABLE t (id INT PRIMARY KEY, k INT) AS SELECT x, x FROM SYSTEM_RANGE(1, 5000)");
            assertEquals(List.of("7"), Sql.firstColumn(connection, "SELECT k FROM t WHERE id = 7"));
            assertEquals("h2", Routing.last(connection).route());
            assertEquals(
                    List.of("5000"), Sql.firstColumn(connection, "SELECT COUNT(*) FROM t a JOIN t b ON a.k = b.k"));
            Routing.last(connection).assertEngine("a join without an index");
        }
    }

    @Test
    void nothingIsWrittenIntoTheDatabase(@TempDir Path directory) throws SQLException {
        String file = TestDatabase.fileLocation(directory);
        List<String> before;
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + file)) {
            Sql.execute(h2, "CREATE TABLE t (a INT) AS VALUES 1, 2");
            before = Sql.firstColumn(h2, "SCRIPT NOPASSWORDS");
        }
        try (Connection millrace = DriverManager.getConnection("jdbc:millrace:h2:" + file + ";millrace.mode=engine")) {
            assertEquals(List.of("3"), Sql.firstColumn(millrace, "SELECT SUM(a) FROM t"));
            Routing.last(millrace).assertEngine("the sum");
            assertEquals(List.of("1"), Sql.firstColumn(millrace, "SELECT COUNT(*) FROM INFORMATION_SCHEMA.SESSIONS"));
        }
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + file)) {
            assertEquals(before, Sql.firstColumn(h2, "SCRIPT NOPASSWORDS"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:millrace:mem:db | jdbc:millrace:mem:
            jdbc:millrace:mysql:ann:hunter2@db | jdbc:millrace:mysql:
            jdbc:millrace: | jdbc:millrace:h2:
            jdbc:millrace:h2:mem:;millrace.mood=off | mood
            jdbc:millrace:h2:mem:;millrace.mode=fast | mode
            jdbc:millrace:h2:mem:;millrace.mode | mode
            jdbc:millrace:h2:mem:;millrace.threads=0 | threads
            jdbc:millrace:h2:mem:;millrace.memory=lots | memory
            jdbc:millrace:h2:mem:;millrace.mode=off&password=hunter2 | semicolon is missing after millrace.mode
            jdbc:millrace:h2:mem:;millrace.materialize=v,PASSWORD=hunter2 | semicolon is missing after millrace.materialize
            jdbc:millrace:h2:mem:shop?millrace.mode=off&password=hunter2 | semicolon is missing after the database
            jdbc:millrace:h2:mem:shop,MILLRACE.THREADS=2 | semicolon is missing after the database
            jdbc:millrace:h2:shop.mv.db | "jdbc:h2:shop.mv.db"
            """)
    void errorNamesWhatIsWrongAndNotThePassword(String url, String named) {
        SQLException error =
                assertThrows(SQLException.class, () -> DriverManager.getConnection(url + ";PASSWORD=hunter2"));
        assertTrue(error.getMessage().contains(named), error.getMessage());
        assertFalse(error.getMessage().contains("hunter2"), error.getMessage());
    }

    @ParameterizedTest
    @ValueSource(strings = {";USER=ann;PASSWORD=wrong", ";USER=ann;PASSWORD=right;NO_SUCH_SETTING=1"})
    void refusalByH2IsItsOwnException(String settings) throws SQLException {
        try (Connection owner = DriverManager.getConnection("jdbc:millrace:h2:" + location, "ann", "right")) {
            assertTrue(owner.isValid(0));
            SQLException expected = assertThrows(
                    SQLException.class, () -> DriverManager.getConnection("jdbc:h2:" + location + settings));
            SQLException actual = assertThrows(
                    SQLException.class, () -> DriverManager.getConnection("jdbc:millrace:h2:" + location + settings));
            assertEquals(expected.toString(), actual.toString());
        }
    }
}
