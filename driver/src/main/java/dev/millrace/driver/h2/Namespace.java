package dev.millrace.driver.h2;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;

/** What decides which table an unqualified name means on one of H2's connections. A client knows no search path. */
public final class Namespace {
    private final String schema;
    private final String @Nullable [] searchPath;

    private Namespace(String schema, String @Nullable [] searchPath) {
        this.schema = schema;
        this.searchPath = searchPath;
    }

    public static Namespace of(Connection connection) throws SQLException {
        return ((JdbcConnection) connection).getSession() instanceof SessionLocal local
                ? new Namespace(local.getCurrentSchemaName(), local.getSchemaSearchPath())
                : new Namespace(connection.getSchema(), null);
    }

    public boolean isThatOf(Connection connection) throws SQLException {
        Namespace current = of(connection);
        return schema.equals(current.schema) && Arrays.equals(searchPath, current.searchPath);
    }
}
