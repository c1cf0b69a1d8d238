package dev.millrace;

import dev.millrace.driver.config.ConnectionRequest;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Runs an unchanged {@code jdbc:h2:} URL through Millrace, for tools that insist on such a URL but let you name the
 * driver class. It takes Millrace's own URLs too.
 *
 * <p>It is not registered with {@link java.sql.DriverManager}, which gives a URL to whichever driver came first.
 */
public final class H2UrlDriver implements java.sql.Driver {
    private final Driver driver = new Driver();

    /** For tools and pools. */
    public H2UrlDriver() {}

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
        return acceptsURL(url) ? driver.connect(ConnectionRequest.millraceUrl(url), info) : null;
    }

    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        return driver.acceptsURL(url == null ? null : ConnectionRequest.millraceUrl(url));
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties info) {
        return driver.getPropertyInfo(url, info);
    }

    @Override
    public int getMajorVersion() {
        return driver.getMajorVersion();
    }

    @Override
    public int getMinorVersion() {
        return driver.getMinorVersion();
    }

    @Override
    public boolean jdbcCompliant() {
        return driver.jdbcCompliant();
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return driver.getParentLogger();
    }
}
