package dev.millrace.clients.boot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** The ways in which applications configure H2 keep working when only the URL changes. */
class BootDefaultsIT {
    private static final String MILLRACE = "Millrace JDBC Driver";
    private static final Map<String, Object> DEFAULTS = Map.of(
            "spring.main.banner-mode",
            "off",
            "spring.data.jpa.repositories.enabled",
            "false",
            "spring.flyway.locations",
            "classpath:db/{vendor}",
            "spring.liquibase.change-log",
            "classpath:db/changelog/changes.sql",
            "spring.liquibase.enabled",
            "false");

    /** Boot 3 and Boot 4 name the same class differently. */
    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration",
                "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration"
            })
    static class WithoutJpa {}

    static class OwnPool {
        @Bean
        @ConfigurationProperties("reports")
        HikariDataSource reports() {
            return new HikariDataSource();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--spring.datasource.url=jdbc:millrace:h2:mem:alone",
                "--spring.datasource.url=jdbc:millrace:h2:mem:named --spring.datasource.driverClassName=org.h2.Driver",
                "--spring.datasource.url=jdbc:h2:mem:unchanged --spring.datasource.driver-class-name=dev.millrace.H2UrlDriver",
                "--spring.datasource.url=jdbc:millrace:h2:mem:bean;DB_CLOSE_DELAY=-1"
                        + " --spring.datasource.type=dev.millrace.MillraceDataSource"
            })
    void inMemoryDatabaseIsMigratedAndBelongsToSa(String arguments) throws SQLException {
        try (ConfigurableApplicationContext context = start(arguments, WithoutJpa.class)) {
            assertConnection(MILLRACE, "SA", context);
            assertEquals(List.of("flyway"), migrations(context));
        }
    }

    @Test
    void givenUserIsKept() throws SQLException {
        try (ConfigurableApplicationContext context = start(
                "--spring.datasource.url=jdbc:millrace:h2:mem:user --spring.datasource.username=ann",
                WithoutJpa.class)) {
            assertConnection(MILLRACE, "ANN", context);
        }
    }

    /** Boot gives a file database no default user, so one made with plain H2 belongs to the empty name. */
    @Test
    void fileMadeWithPlainH2Opens(@TempDir Path directory) throws SQLException {
        for (String scheme : List.of("jdbc:h2:", "jdbc:millrace:h2:")) {
            try (ConfigurableApplicationContext context =
                    start("--spring.datasource.url=" + scheme + directory.resolve("shop"), WithoutJpa.class)) {
                assertConnection(scheme.contains("millrace") ? MILLRACE : "H2 JDBC Driver", "", context);
                assertEquals(List.of("flyway"), migrations(context));
            }
        }
    }

    @Test
    void migrationToolsMayHaveUrlsOfTheirOwn() {
        String url = "jdbc:millrace:h2:mem:tools;DB_CLOSE_DELAY=-1";
        String common = "--spring.datasource.url=" + url;
        start(common + " --spring.flyway.user=sa --spring.flyway.url=" + url, WithoutJpa.class)
                .close();
        try (ConfigurableApplicationContext context = start(
                common + " --spring.liquibase.enabled=true --spring.liquibase.user=sa --spring.liquibase.url=" + url,
                WithoutJpa.class)) {
            assertEquals(List.of("flyway", "liquibase"), migrations(context));
        }
    }

    @Test
    void poolOfTheApplicationsOwnMayStillNameH2sDriver() throws SQLException {
        try (ConfigurableApplicationContext context = start(
                "--reports.jdbc-url=jdbc:millrace:h2:mem:own --reports.driver-class-name=org.h2.Driver",
                OwnPool.class,
                WithoutJpa.class)) {
            assertConnection(MILLRACE, "", context);
        }
    }

    private static ConfigurableApplicationContext start(String arguments, Class<?>... sources) {
        SpringApplication application = new SpringApplication(sources);
        application.setDefaultProperties(DEFAULTS);
        return application.run(arguments.split(" (?=--)"));
    }

    private static void assertConnection(String driver, String user, ConfigurableApplicationContext context)
            throws SQLException {
        try (Connection connection = context.getBean(DataSource.class).getConnection()) {
            assertEquals(driver, connection.getMetaData().getDriverName());
            assertEquals(user, connection.getMetaData().getUserName());
        }
    }

    private static List<String> migrations(ConfigurableApplicationContext context) {
        return context.getBean(JdbcTemplate.class).queryForList("SELECT tool FROM migrated ORDER BY 1", String.class);
    }
}
