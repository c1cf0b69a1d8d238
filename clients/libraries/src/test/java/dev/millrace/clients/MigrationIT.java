package dev.millrace.clients;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import liquibase.Liquibase;
import liquibase.database.Database;
import liquibase.database.DatabaseFactory;
import liquibase.database.core.H2Database;
import liquibase.resource.ClassLoaderResourceAccessor;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flyway and Liquibase, given only a URL. The hooks must leave plain H2 alone. */
class MigrationIT {
    private static final List<String> NOTES = List.of("1 first; of two", "2 second");

    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource({"jdbc:millrace:h2:, Millrace JDBC Driver", "jdbc:h2:, H2 JDBC Driver"})
    void flywayMigratesOnce(String scheme, String driver) throws SQLException {
        FluentConfiguration configuration = Flyway.configure().dataSource(scheme + directory.resolve("db"), "sa", "");
        assertEquals(1, configuration.load().migrate().migrationsExecuted);
        assertEquals(0, configuration.load().migrate().migrationsExecuted);
        try (Connection connection = configuration.getDataSource().getConnection()) {
            assertMigrated(driver, connection);
        }
    }

    @Test
    void flywayTakesTheUnchangedUrlWithTheUnregisteredDriver() throws SQLException {
        FluentConfiguration configuration = Flyway.configure()
                .configuration(Map.of(
                        "flyway.url",
                        "jdbc:h2:" + directory.resolve("db"),
                        "flyway.driver",
                        "dev.millrace.H2UrlDriver"));
        Flyway flyway = configuration.load();
        flyway.migrate();
        try (Connection connection = flyway.getConfiguration().getDataSource().getConnection()) {
            assertMigrated("Millrace JDBC Driver", connection);
        }
    }

    @ParameterizedTest
    @CsvSource({"jdbc:millrace:h2:, Millrace JDBC Driver", "jdbc:h2:, H2 JDBC Driver"})
    void liquibaseMigratesOnce(String scheme, String driver) throws Exception {
        ClassLoaderResourceAccessor resources = new ClassLoaderResourceAccessor();
        Database database =
                DatabaseFactory.getInstance().openDatabase(scheme + directory.resolve("db"), "sa", "", null, resources);
        try (Liquibase liquibase = new Liquibase("db/changelog.yaml", resources, database)) {
            assertEquals(H2Database.class, database.getClass());
            liquibase.update();
            liquibase.update();
            assertMigrated(driver, database.getConnection().getUnderlyingConnection());
        }
    }

    private static void assertMigrated(String driver, Connection connection) throws SQLException {
        assertEquals(driver, connection.getMetaData().getDriverName());
        assertEquals(NOTES, Shop.lines(connection, "SELECT * FROM note ORDER BY id"));
    }
}
