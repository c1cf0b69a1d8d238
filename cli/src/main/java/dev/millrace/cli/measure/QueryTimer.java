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

    /** What a {@link Reader} made of a run that finished. */
    public record Timed<T>(long nanos, T value) {}

    /** Fetches a result. */
    public interface Reader<T> {
        T read(ResultSet result) throws SQLException;
    }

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
        return run(sql, Answer::read).map(timed -> new Run(timed.nanos(), timed.value()));
    }

    /** Empty if the time-out stopped the query. */
    public <T> Optional<Timed<T>> run(String sql, Reader<T> reader) throws SQLException {
        // H2 and Millrace answer a repeated text from their result caches.
        String unique = sql + "\n/* run " + RUN_NUMBER.incrementAndGet() + " */";
        long start = System.nanoTime();
        try (ResultSet result = statement.executeQuery(unique)) {
            T value = reader.read(result);
            return Optional.of(new Timed<>(System.nanoTime() - start, value));
        } catch (SQLException e) {
            if (wasCancelled(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Whether a time-out or a cancel ended the statement. */
    public static boolean wasCancelled(SQLException failure) {
        return CANCELLED.equals(failure.getSQLState());
    }

    @Override
    public void close() throws SQLException {
        try (statement) {
            // In H2 the time-out belongs to the session, and would outlive the statement.
            statement.setQueryTimeout(0);
        }
    }
}
