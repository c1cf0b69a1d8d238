package dev.millrace.tests.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** URLs that name a database by its file, as a tool's file picker does. */
class PickedFileTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s.mv.db",
                "%s.MV.DB",
                "%s.mv.db ",
                "file:%s.mv.db",
                "nioMapped:%s.mv.db",
                "%s.mv.db;millrace.mode=off;ACCESS_MODE_DATA=r",
                "%s.mv.db;ifexists=true"
            })
    void opensThatDatabase(String location) throws Exception {
        create("my shop");
        assertEquals("my shop", nameInside(location.formatted(directory.resolve("my shop"))));
        assertEquals(List.of("my shop.mv.db"), databaseFiles());
    }

    @Test
    void missingFileIsNotCreated() throws IOException {
        SQLException error = assertThrows(SQLException.class, () -> nameInside(path("shop.mv.db")));
        assertEquals("90146", error.getSQLState());
        assertTrue(error.getMessage().contains(path("shop.mv.db") + " does not exist"), error.getMessage());
        assertEquals(List.of(), databaseFiles());
    }

    @Test
    void missingFileIsCreatedOnRequest() throws Exception {
        Properties properties = new Properties();
        properties.setProperty("ifexists", "false");
        DriverManager.getConnection("jdbc:millrace:h2:" + path("shop.mv.db"), properties)
                .close();
        assertEquals(List.of("shop.mv.db"), databaseFiles());
    }

    @Test
    void applicationThatUsedSuchAUrlWithPlainH2KeepsItsData() throws Exception {
        create("shop.mv.db");
        assertEquals("shop.mv.db", nameInside(path("shop.mv.db")));
        assertEquals("shop.mv.db", nameInside(path("shop.mv.db;IFEXISTS=FALSE")));
        assertEquals(List.of("shop.mv.db.mv.db"), databaseFiles());
    }

    @Test
    void ambiguityIsRefusedWithNamesThatWork() throws SQLException {
        create("shop");
        create("shop.mv.db");
        String message = assertThrows(SQLException.class, () -> nameInside(path("shop.mv.db")))
                .getMessage();
        assertTrue(
                message.endsWith(
                        "write " + path("shop") + " for the first, or " + path("shop.mv.db.mv.db") + " for the second"),
                message);
        assertEquals("shop", nameInside(path("shop")));
        assertEquals("shop.mv.db", nameInside(path("shop.mv.db.mv.db")));
    }

    @Test
    void otherNamesAreLeftToH2() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:millrace:h2:mem:shop.mv.db")) {
            assertEquals("jdbc:h2:mem:shop.mv.db", connection.getMetaData().getURL());
        }
        assertEquals(
                "90011",
                assertThrows(SQLException.class, () -> nameInside("shop.mv.db")).getSQLState());
    }

    private String path(String name) {
        return directory.resolve(name).toString();
    }

    private void create(String name) throws SQLException {
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + path(name))) {
            Sql.execute(h2, "CREATE TABLE t (name VARCHAR) AS VALUES '" + name + "'");
        }
    }

    private static String nameInside(String location) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:millrace:h2:" + location)) {
            return Sql.firstColumn(connection, "SELECT name FROM t").get(0);
        }
    }

    private List<String> databaseFiles() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".mv.db"))
                    .toList();
        }
    }
}
