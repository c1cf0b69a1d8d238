package dev.millrace;

import dev.millrace.driver.config.ConnectionRequest;
import dev.millrace.driver.config.Setting;
import dev.millrace.driver.config.Version;
import dev.millrace.driver.jdbc.MillraceConnection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Arrays;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Accepts {@code jdbc:millrace:h2:} followed by anything that may follow {@code jdbc:h2:}. */
public final class Driver implements java.sql.Driver {
    static {
        try {
            DriverManager.registerDriver(new Driver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** For {@link java.util.ServiceLoader} and tools. */
    public Driver() {}

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
        return acceptsURL(url)
                ? MillraceConnection.open(ConnectionRequest.parse(url, info == null ? new Properties() : info))
                : null;
    }

    /** Also true for a malformed Millrace URL, so that the user hears what is wrong with it. */
    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        if (url == null) {
            throw new SQLException("The URL is null", ConnectionRequest.BAD_URL);
        }
        return url.startsWith(ConnectionRequest.SCHEME);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties info) {
        return Arrays.stream(Setting.values()).map(Setting::propertyInfo).toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return Version.MAJOR;
    }

    @Override
    public int getMinorVersion() {
        return Version.MINOR;
    }

    @Override
    public boolean jdbcCompliant() {
        return true;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("Millrace logs through SLF4J");
    }
}
