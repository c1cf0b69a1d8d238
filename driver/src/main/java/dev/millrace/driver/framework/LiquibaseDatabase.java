package dev.millrace.driver.framework;

import dev.millrace.Driver;
import dev.millrace.driver.config.ConnectionRequest;
import liquibase.database.DatabaseConnection;
import liquibase.database.core.H2Database;
import org.jspecify.annotations.Nullable;

/** Tells Liquibase the driver class of a Millrace URL. Liquibase's own class for H2 serves the open connection. */
public final class LiquibaseDatabase extends H2Database {
    /** For {@link java.util.ServiceLoader}. */
    public LiquibaseDatabase() {}

    /** Liquibase keeps one class per name, so under H2's name this one would displace H2's or be ignored. */
    @Override
    public String getShortName() {
        return "millrace";
    }

    @Override
    public @Nullable String getDefaultDriver(String url) {
        return url.startsWith(ConnectionRequest.SCHEME) ? Driver.class.getName() : null;
    }

    @Override
    public boolean isCorrectDatabaseImplementation(DatabaseConnection connection) {
        return false;
    }
}
