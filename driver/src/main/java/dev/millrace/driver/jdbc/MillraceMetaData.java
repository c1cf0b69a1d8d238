package dev.millrace.driver.jdbc;

import dev.millrace.driver.config.Version;
import java.sql.Connection;
import java.sql.DatabaseMetaData;

/** Speaks as H2, because frameworks choose their dialect by it, except about the driver itself. */
final class MillraceMetaData extends ForwardingDatabaseMetaData {
    private final Connection connection;

    MillraceMetaData(Connection connection, DatabaseMetaData delegate) {
        super(delegate);
        this.connection = connection;
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public String getDriverName() {
        return Version.NAME;
    }

    @Override
    public String getDriverVersion() {
        return Version.TEXT;
    }

    @Override
    public int getDriverMajorVersion() {
        return Version.MAJOR;
    }

    @Override
    public int getDriverMinorVersion() {
        return Version.MINOR;
    }
}
