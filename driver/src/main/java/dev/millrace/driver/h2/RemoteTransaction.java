package dev.millrace.driver.h2;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.UnaryOperator;
import org.h2.engine.Session;
import org.h2.expression.ParameterInterface;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbc.JdbcPreparedStatement;
import org.h2.message.DbException;
import org.jspecify.annotations.Nullable;

/**
 * Makes all that Millrace sends to a server for one of the application's statements count as that one statement.
 *
 * <p>Any statement starts a transaction, which at SERIALIZABLE fixes its snapshot. So none is sent for a query that H2
 * would reject before it starts. Under auto-commit any statement also ends one, which empties or drops temporary tables.
 * So there is one commit, after the last.
 */
public final class RemoteTransaction {
    private final Connection connection;
    private final Session session;

    /** The application's query, until it is known that H2 would start it. */
    private @Nullable Unchecked unchecked;

    private boolean autoCommitSuspended;
    private boolean commitOwed;

    private record Unchecked(Statement statement, String sql) {}

    /** @param connection one of H2's to a server */
    public RemoteTransaction(Connection connection) {
        this.connection = connection;
        this.session = ((JdbcConnection) connection).getSession();
    }

    /**
     * Keeps other threads off the connection until {@link #end}, which must follow.
     *
     * @param statement H2's own
     * @param sql the text that it is to run
     * @param isQuery false for an EXPLAIN, which has its query prepared first in any case
     */
    public void begin(Statement statement, String sql, boolean isQuery) {
        session.lock();
        unchecked = isQuery ? new Unchecked(statement, sql) : null;
    }

    /** To be called before the application's own text is sent, which commits by itself. */
    public void beforeOriginal() throws SQLException {
        if (autoCommitSuspended) {
            autoCommitSuspended = false;
            try {
                // Unlike the connection's method, this does not commit.
                session.setAutoCommit(true);
            } catch (DbException e) {
                throw e.getSQLException();
            }
        }
    }

    /** To be called once the application's own text has run. */
    public void afterOriginal() {
        commitOwed = false;
    }

    /** Commits what Millrace's statements have begun, if the connection is in auto-commit mode. */
    public void end() throws SQLException {
        boolean commit = commitOwed;
        unchecked = null;
        autoCommitSuspended = false;
        commitOwed = false;
        try {
            if (commit && !session.isClosed()) {
                // Switching it on commits, and in a failed original it is on already.
                connection.setAutoCommit(false);
                connection.setAutoCommit(true);
            }
        } finally {
            session.unlock();
        }
    }

    /**
     * To be called before each of Millrace's own statements runs.
     *
     * @param afresh turns a text into one for which the server has kept no statement
     */
    void beforeOwnStatement(UnaryOperator<String> afresh) throws SQLException {
        if (unchecked != null) {
            requireStartable(unchecked, afresh);
            unchecked = null;
        }
        if (session.getAutoCommit()) {
            autoCommitSuspended = true;
            commitOwed = true;
            session.setAutoCommit(false);
        }
    }

    private void requireStartable(Unchecked query, UnaryOperator<String> afresh) throws SQLException {
        if (query.statement() instanceof JdbcPreparedStatement prepared) {
            requireParameters(prepared);
        } else {
            try (Statement prepared = connection.prepareStatement(afresh.apply(query.sql()))) {
                requireParameters((JdbcPreparedStatement) prepared);
            }
        }
    }

    private static void requireParameters(JdbcPreparedStatement statement) {
        H2Internals.command(statement).getParameters().forEach(ParameterInterface::checkSet);
    }
}
