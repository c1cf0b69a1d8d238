package dev.millrace.cli.measure;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Times queries on one connection, from sending the text to having fetched every cell. */
public final class QueryTimer implements AutoCloseable {
    /** The state of a cancelled or timed-out statement. */
    private static final String CANCELLED = "57014";

    private static final AtomicLong RUN_NUMBER = new AtomicLong();

    private final Statement statement;

    /** A run that finished. */
    public record Run(long nanos, Answer answer) {}

    /**
     * The time-out is set once for all runs, because setting it invalidates the plans that a warm run would reuse.
     *
     * @param timeoutSeconds for each run; 0 for none
     */
    public QueryTimer(Connection connection, int timeoutSeconds) throws SQLException {
        statement = connection.createStatement();
        statement.setQueryTimeout(timeoutSeconds);
    }

    /** Empty if the time-out stopped the query. */
    public Optional<Run> run(String sql) throws SQLException {
        // H2 answers a repeated text from its result cache.
        String unique = sql + "\n/* run " + RUN_NUMBER.incrementAndGet() + " */";
        long start = System.nanoTime();
        try (ResultSet result = statement.executeQuery(unique)) {
            Answer answer = Answer.read(result);
            return Optional.of(new Run(System.nanoTime() - start, answer));
        } catch (SQLException e) {
            if (CANCELLED.equals(e.getSQLState())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public void close() throws SQLException {
        try (statement) {
            // In H2 the time-out belongs to the session, and would outlive the statement.
            statement.setQueryTimeout(0);
        }
    }
}
