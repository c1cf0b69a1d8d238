package dev.millrace.driver.framework;

import dev.millrace.Driver;
import dev.millrace.driver.config.ConnectionRequest;
import java.sql.Connection;
import org.flywaydb.core.internal.database.h2.H2DatabaseType;

/** Lets Flyway connect to a Millrace URL, which it otherwise refuses even if the driver class is named. */
public final class FlywayDatabaseType extends H2DatabaseType {
    /** For {@link java.util.ServiceLoader}. */
    public FlywayDatabaseType() {}

    @Override
    public boolean handlesJDBCUrl(String url) {
        return url.startsWith(ConnectionRequest.SCHEME);
    }

    @Override
    public String getDriverClass(String url, ClassLoader classLoader) {
        return Driver.class.getName();
    }

    /** An open connection says that it is H2, and Flyway's own type for H2 takes it from there. */
    @Override
    public boolean handlesDatabaseProductNameAndVersion(String name, String version, Connection connection) {
        return false;
    }
}
