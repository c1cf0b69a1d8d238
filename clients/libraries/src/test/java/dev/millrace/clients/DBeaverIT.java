package dev.millrace.clients;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/**
 * Replays the JDBC calls that DBeaver makes, as read in its source of October 2024. The driver is loaded as DBeaver would
 * from the shipped drivers.xml: parent-first, below an old JSqlParser and an old SLF4J.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DBeaverIT {
    private static final int PAGE = 200;

    private Document definition;
    private URLClassLoader workbench;
    private URLClassLoader libraries;
    private java.sql.Driver driver;
    private Path directory;
    private String url;
    /** Plain H2, on a copy of the data. */
    private Connection oracle;

    private Connection editor;

    @BeforeAll
    void installDriver(@TempDir Path temporary) throws Exception {
        definition = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(Jars.ROOT.resolve("examples/dbeaver/drivers.xml").toFile());
        workbench = Jars.loader(Jars.old("jsqlparser-4.5"), Jars.old("slf4j-api-1.7.36"));
        libraries =
                Jars.loader(workbench, Jars.packaged(defined("library/@path").replace("${drivers_home}/", "")));
        assertSame(
                workbench,
                libraries
                        .loadClass("net.sf.jsqlparser.statement.select.SelectBody")
                        .getClassLoader());
        driver = Jars.driver(libraries, defined("@class"));

        directory = temporary;
        Shop.create("jdbc:h2:" + directory.resolve("shop")).close();
        url = defined("@url").replace("{file}", directory.resolve("shop.mv.db").toString());
        oracle = Shop.create("jdbc:h2:mem:shop");
    }

    @AfterAll
    void uninstallDriver() throws Exception {
        oracle.close();
        libraries.close();
        workbench.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        assertTrue(driver.acceptsURL(url));
        editor = driver.connect(url, new Properties());
    }

    @AfterEach
    void disconnect() throws Exception {
        try (Connection connection = editor) {
            assertTrue(connection.isValid(10));
            connection.createStatement().execute("SHUTDOWN");
        }
        assertFalse(Files.exists(directory.resolve("shop.mv.db.mv.db")));
    }

    @Test
    void connectingShowsH2() throws Exception {
        DatabaseMetaData metadata = editor.getMetaData();
        for (Method getter : DatabaseMetaData.class.getDeclaredMethods()) {
            boolean plain = getter.getReturnType().isPrimitive() || getter.getReturnType() == String.class;
            if (plain
                    && getter.getParameterCount() == 0
                    && !getter.getName().matches("getDriver.*|getURL|usesLocalFiles")) {
                assertEquals(getter.invoke(oracle.getMetaData()), getter.invoke(metadata), getter.getName());
            }
        }
        assertEquals("jdbc:h2:" + directory.resolve("shop"), metadata.getURL());
        assertTrue(driver.getPropertyInfo(url, new Properties()).length > 0);
        execute(editor, defined("parameter[@name='query-set-active-db']/@value").replace("?", "INFORMATION_SCHEMA"), 0);
        assertEquals(
                List.of("INFORMATION_SCHEMA"),
                Shop.lines(editor, defined("parameter[@name='query-get-active-db']/@value")));
    }

    @Test
    void treeIsH2sOnAConnectionOfItsOwn() throws SQLException {
        try (Connection navigator = driver.connect(url + ";millrace.mode=auto", new Properties())) {
            List<String> tree = tree(navigator);
            assertEquals(tree(oracle), tree);
            assertTrue(tree.stream().anyMatch(line -> line.contains("PURCHASE BASE TABLE")));
            assertTrue(Shop.lastQuery(navigator).startsWith("h2 "));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT x.* FROM PUBLIC.PURCHASE x",
                "SELECT p.id, c.country FROM purchase p JOIN customer c ON c.id = p.customer_id WHERE p.total > 190",
                "SELECT placed, customer_id, SUM(total) FROM purchase GROUP BY placed, customer_id"
            })
    void pagesNeitherRepeatNorLoseRows(String query) throws SQLException {
        List<String> shown = new ArrayList<>();
        for (int page = 1; page <= 5; page++) {
            List<String> rows = execute(editor, query, page * PAGE);
            assertEquals(page * PAGE, rows.size());
            assertEquals(shown, rows.subList(0, shown.size()));
            shown = rows;
        }
        assertTrue(Set.copyOf(Shop.lines(oracle, query)).containsAll(shown));
        assertEquals(shown.size(), Set.copyOf(shown).size());
    }

    @Test
    void cellOfTheEnginesResultCanBeEdited() throws SQLException {
        String query = "SELECT p.id, p.total AS amount, AVG(p.total) OVER (PARTITION BY c.country) AS usual"
                + " FROM purchase p JOIN customer c ON c.id = p.customer_id ORDER BY p.total DESC, p.id";
        editor.setAutoCommit(false);
        try (Statement statement = editor.createStatement()) {
            statement.setMaxRows(PAGE);
            statement.execute(query);
            Shop.assertEngine(editor);
            ResultSetMetaData columns = statement.getResultSet().getMetaData();
            assertEquals("SHOP", columns.getCatalogName(2));
            try (PreparedStatement update = editor.prepareStatement("UPDATE %s.%s SET %s = ? WHERE %s = ?"
                    .formatted(
                            columns.getSchemaName(2),
                            columns.getTableName(2),
                            columns.getColumnName(2),
                            columns.getColumnName(1)))) {
                update.setBigDecimal(1, new BigDecimal("999.99"));
                update.setInt(2, 7);
                assertFalse(update.execute());
                assertEquals(1, update.getLargeUpdateCount());
            }
        }
        assertTrue(execute(editor, query, PAGE).get(0).startsWith("7 999.99 "));
        editor.rollback();
    }

    @Test
    void cancelStopsTheEngine() throws Exception {
        String endless = "SELECT COUNT(*) FROM purchase a, purchase b, purchase c WHERE MOD(a.id * b.id + c.id, 7) = 1";
        assertTrue(execute(editor, "EXPLAIN MILLRACE " + endless, PAGE).get(0).contains("engine"));
        try (Statement statement = editor.createStatement()) {
            FutureTask<Boolean> run = new FutureTask<>(() -> statement.execute(endless));
            new Thread(run).start();
            while (!run.isDone()) {
                Thread.sleep(300);
                statement.cancel();
            }
            Throwable failure = assertThrows(ExecutionException.class, run::get).getCause();
            assertEquals("57014", assertInstanceOf(SQLException.class, failure).getSQLState());
        }
        Shop.assertEngine(editor);
        assertEquals(Shop.lines(oracle, Shop.REPORT), execute(editor, Shop.REPORT, PAGE));
    }

    @Test
    void planIsOneCellThatNoRowLimitCuts() throws SQLException {
        List<String> rows = execute(editor, "EXPLAIN MILLRACE " + Shop.REPORT, 1);
        assertEquals(1, rows.size());
        String plan = rows.get(0).toUpperCase(Locale.ROOT);
        assertTrue(plan.contains("ENGINE") && plan.contains("CUSTOMER") && plan.contains("PURCHASE"), plan);
    }

    @Test
    void pickedFileThatIsGoneIsNotCreated() throws IOException {
        SQLException error = assertThrows(
                SQLException.class, () -> driver.connect(url.replace("shop.mv.db", "gone.mv.db"), new Properties()));
        assertEquals("90146", error.getSQLState());
        try (Stream<Path> files = Files.list(directory)) {
            assertEquals(
                    List.of(),
                    files.filter(file -> file.getFileName().toString().matches("gone.*\\.mv\\.db"))
                            .toList());
        }
    }

    private String defined(String path) throws XPathExpressionException {
        return XPathFactory.newInstance().newXPath().evaluate("/drivers/provider[@id='h2']/driver/" + path, definition);
    }

    /** As the SQL editor and the data view do. */
    private static List<String> execute(Connection connection, String sql, int maxRows) throws SQLException {
        try (Statement statement =
                connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY)) {
            statement.setMaxRows(maxRows);
            List<String> outcome = statement.execute(sql)
                    ? Shop.lines(statement.getResultSet())
                    : List.of(Long.toString(statement.getLargeUpdateCount()));
            assertNull(statement.getWarnings());
            return outcome;
        }
    }

    private static List<String> tree(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        List<String> lines = new ArrayList<>();
        try (PreparedStatement constraints = connection.prepareStatement("""
                SELECT c.CONSTRAINT_TYPE, k.COLUMN_NAME
                FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS c
                JOIN INFORMATION_SCHEMA.KEY_COLUMN_USAGE k ON k.CONSTRAINT_NAME = c.CONSTRAINT_NAME
                WHERE c.TABLE_NAME = ? ORDER BY 1
                """)) {
            constraints.setString(1, "PURCHASE");
            for (ResultSet rows : List.of(
                    metadata.getSchemas(),
                    metadata.getTables(null, "PUBLIC", "%", null),
                    metadata.getColumns(null, "PUBLIC", "PURCHASE", "%"),
                    metadata.getIndexInfo(null, "PUBLIC", "CUSTOMER", false, false),
                    metadata.getImportedKeys(null, "PUBLIC", "PURCHASE"),
                    metadata.getExportedKeys(null, "PUBLIC", "CUSTOMER"),
                    constraints.executeQuery())) {
                lines.addAll(Shop.lines(rows));
            }
        }
        return lines;
    }
}
