package dev.millrace.tests.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.syntax.SqlText;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** SHOW MILLRACE CACHE and SETTINGS. */
class ShowTest {
    @AutoClose
    private final TestDatabase database = Shop.open();

    private final Connection millrace = database.millrace();

    ShowTest() throws SQLException {}

    @Test
    void cacheCountsHitsAndRefreshesOfTheLoadedColumns() throws SQLException {
        String[] shown = {"TABLE_NAME", "COLUMN_NAME", "ROW_COUNT", "ENCODING", "HITS", "REFRESHES"};
        assertEquals(List.of(), rows(millrace, "CACHE", shown));
        database.assertSameInEngine("SELECT MAX(region) FROM customer");
        database.assertSameInEngine("SELECT MIN(region), SUM(id) FROM customer");
        database.execute("DELETE FROM customer WHERE id = 5");
        database.assertSameInEngine("SELECT COUNT(region), SUM(id) FROM customer");
        assertEquals(
                List.of(
                        "CUSTOMER _ROWID_ 63 packed 1 1",
                        "CUSTOMER ID 63 packed 0 1",
                        "CUSTOMER REGION 63 dictionary 1 1"),
                rows(millrace, "CACHE", shown));
        assertEquals(
                database.engine().store().totalBytes(),
                rows(millrace, "CACHE", "BYTES").stream()
                        .mapToLong(Long::parseLong)
                        .sum());
        database.execute("DROP TABLE customer");
        assertEquals(List.of(), rows(millrace, "CACHE", shown));
    }

    @Test
    void cacheListsKeptResultsToThoseWhoMayReadTheirTables() throws SQLException {
        database.execute("CREATE VIEW spending AS SELECT customer, SUM(total) spent FROM orders GROUP BY customer");
        database.execute("CREATE USER guest PASSWORD 'guest'");
        database.execute("GRANT SELECT ON spending TO guest");
        Sql.execute(millrace, "SET MILLRACE materialize = spending");
        database.assertSameInEngine("SELECT MAX(spent) FROM spending");
        database.assertSameInEngine("SELECT MIN(spent) FROM spending");
        database.execute("DELETE FROM orders WHERE customer = 5");
        database.assertSameInEngine("SELECT SUM(spent) FROM spending");
        database.assertSameInEngine("SELECT AVG(spent) FROM spending");
        List<String> cache =
                rows(millrace, "CACHE", "TABLE_NAME", "COLUMN_NAME", "ROW_COUNT", "ENCODING", "HITS", "REFRESHES");
        assertEquals("SPENDING null 63 kept result 2 1", cache.get(cache.size() - 1));
        assertEquals(
                String.valueOf(database.engine().results().totalBytes()),
                rows(millrace, "CACHE", "BYTES").get(cache.size() - 1));
        assertEquals(List.of(), rows(database.connect(";USER=guest;PASSWORD=guest"), "CACHE", "TABLE_NAME"));
    }

    @Test
    void settingsSayWhereEachValueComesFrom() throws SQLException {
        Connection connection = database.connect(";millrace.disable=limitpushdown");
        Sql.execute(connection, "SET MILLRACE mode = OFF");
        List<String> settings = rows(connection, "SETTINGS", "NAME", "VALUE", "DEFAULT", "ORIGIN");
        List<String> expected = List.of(
                "mode off auto SET MILLRACE",
                "threads 4 " + Runtime.getRuntime().availableProcessors() + " connection property",
                "disable LimitPushDown  URL",
                "materialize   default");
        assertTrue(settings.containsAll(expected), settings::toString);
    }

    @Test
    void maxRowsLimitsATable() throws SQLException {
        try (PreparedStatement show = millrace.prepareStatement("SHOW MILLRACE SETTINGS")) {
            show.setMaxRows(2);
            assertEquals(rows(millrace, "SETTINGS", "NAME").subList(0, 2), Sql.firstColumn(show.executeQuery()));
        }
    }

    @Test
    void memoryIsThatOfTheWholeJvm() throws SQLException {
        Connection other = database.connect(";millrace.memory=1.5g");
        assertTrue(rows(other, "SETTINGS", "NAME", "VALUE", "ORIGIN").contains("memory 1536m URL"));
        Sql.execute(millrace, "SET MILLRACE memory = '100000'");
        assertTrue(rows(other, "SETTINGS", "NAME", "VALUE", "ORIGIN").contains("memory 100000 another connection"));
    }

    @Test
    void everySettingIsDocumentedAndTakesTheValueThatIsShown() throws Exception {
        String page = Files.readString(DocumentationTest.DOCS.resolve("settings.md"));
        List<String> names = rows(millrace, "SETTINGS", "NAME");
        List<String> values = rows(millrace, "SETTINGS", "VALUE");
        for (int index = 0; index < names.size(); index++) {
            assertTrue(page.contains("| `" + names.get(index) + "` |"), names.get(index));
            Sql.execute(millrace, "SET MILLRACE " + names.get(index) + " = " + SqlText.quoteString(values.get(index)));
        }
        assertEquals(values, rows(millrace, "SETTINGS", "VALUE"));
    }

    /** The columns of each row, separated by spaces. */
    static List<String> rows(Connection connection, String topic, String... columns) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (PreparedStatement show = connection.prepareStatement("show millrace " + topic + ";");
                ResultSet result = show.executeQuery()) {
            while (result.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (String column : columns) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
