package dev.millrace.driver.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** One of H2's result sets, over its own rows or the engine's, that leads back to Millrace's statement. */
final class MillraceResultSet extends ForwardingResultSet {
    private final Statement statement;

    MillraceResultSet(Statement statement, ResultSet delegate) {
        super(delegate);
        this.statement = statement;
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        return delegate.getStatement() == null ? null : statement;
    }
}
