package dev.millrace.clients;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.MillraceDataSource;
import dev.millrace.MillracePool;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Each way to combine HikariCP and Millrace. */
class HikariIT {
    private final String url = Shop.newUrl();
    private final String h2Url = url.replace("millrace:", "");
    private final HikariConfig config = new HikariConfig();

    @AutoClose
    private final Connection owner = Shop.create(url);

    HikariIT() throws SQLException {
        config.setMaximumPoolSize(2);
    }

    @Test
    void urlAlone() throws SQLException {
        config.setJdbcUrl(url);
        assertPoolWorks();
    }

    @Test
    void unchangedUrlWithTheUnregisteredDriver() throws SQLException {
        config.setJdbcUrl(h2Url);
        config.setDriverClassName("dev.millrace.H2UrlDriver");
        assertPoolWorks();
    }

    @Test
    void dataSourceConfiguredByProperties() throws SQLException {
        config.setDataSourceClassName("dev.millrace.MillraceDataSource");
        config.addDataSourceProperty("url", h2Url);
        config.addDataSourceProperty("threads", "2");
        assertPoolWorks();
    }

    @Test
    void poolInOneCall() throws SQLException {
        try (HikariDataSource pool = MillracePool.open(url, "", "")) {
            sellAndReport(pool);
        }
    }

    @Test
    void existingPoolOfPlainH2() throws SQLException {
        config.setJdbcUrl(h2Url);
        try (HikariDataSource pool = new HikariDataSource(config)) {
            sellAndReport(new MillraceDataSource(pool));
        }
    }

    private void assertPoolWorks() throws SQLException {
        try (HikariDataSource pool = new HikariDataSource(config)) {
            sellAndReport(pool);
        }
    }

    private void sellAndReport(DataSource pool) throws SQLException {
        List<String> before = Shop.lines(owner.unwrap(JdbcConnection.class), Shop.REPORT);
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("INSERT INTO customer VALUES (1000, 'NZ')");
            statement.execute("INSERT INTO purchase VALUES (DEFAULT, 1000, DATE '2025-01-01', 19.90)");
            Shop.assertReport(Shop.lines(connection, Shop.REPORT), connection);
        }
        try (Connection connection = pool.getConnection()) {
            assertEquals(before, Shop.lines(connection, Shop.REPORT), "the pool has rolled the sale back");
        }
    }
}
