package dev.millrace.cli.measure;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A connection on which queries are timed.
 *
 * @param preparation done before each run, and not timed
 */
record Lane(Connection connection, Preparation preparation) {
    /** Puts a connection into the state for a run. */
    interface Preparation {
        void run() throws SQLException;
    }

    /** For H2, or Millrace in front of it. */
    static Lane withoutKeptResults(Connection connection) {
        return new Lane(connection, () -> forgetViewResults(connection));
    }

    /** The number of threads belongs to the database, so a second connection could not have its own. */
    static Lane ofDuckDb(Connection connection, int threads) {
        return new Lane(connection, () -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET threads = " + threads);
            }
        });
    }

    /**
     * The timer's unique texts defeat the caches that go by text. But H2 also keeps the last result of each view for
     * the session, and forgets it when a transaction with a snapshot ends.
     */
    private static void forgetViewResults(Connection connection) throws SQLException {
        int isolation = connection.getTransactionIsolation();
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        try (Statement statement = connection.createStatement()) {
            // With the hint, Millrace's plans are not checked against the passing isolation level.
            statement.execute("SELECT /*+ MILLRACE(off) */ 1");
        } finally {
            connection.setTransactionIsolation(isolation);
        }
    }
}
