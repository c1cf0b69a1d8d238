package dev.millrace.cli.measure;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Times queries on one connection, from sending the text to having fetched every cell. */
public final class QueryTimer implements AutoCloseable {
    /** The state of a cancelled or timed-out statement. */
    private static final String CANCELLED = "57014";

    private static final AtomicLong RUN_NUMBER = new AtomicLong();

    private final Statement statement;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    private interface Execution {
        ResultSet execute() throws SQLException;
    }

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
        return run(sql, List.of());
    }

    /**
     * A query with parameters is prepared once, outside the timed span. Values that it has had before may be answered
     * from a result cache. Empty if the time-out stopped it.
     */
    public Optional<Run> run(String sql, List<@Nullable Object> values) throws SQLException {
        Execution execution = values.isEmpty() ? withUniqueText(sql) : withValues(sql, values);
        return time(execution, result -> Answer.read(result).withClobsRead())
                .map(timed -> new Run(timed.nanos(), timed.value()));
    }

    /** Empty if the time-out stopped the query. */
    public <T> Optional<Timed<T>> run(String sql, Reader<T> reader) throws SQLException {
        return time(withUniqueText(sql), reader);
    }

    /** H2 and Millrace answer a repeated text from their result caches. */
    private Execution withUniqueText(String sql) {
        String unique = sql + "\n/* run " + RUN_NUMBER.incrementAndGet() + " */";
        return () -> statement.executeQuery(unique);
    }

    private Execution withValues(String sql, List<@Nullable Object> values) throws SQLException {
        if (!prepared.containsKey(sql)) {
            PreparedStatement made = statement.getConnection().prepareStatement(sql);
            prepared.put(sql, made);
            made.setQueryTimeout(statement.getQueryTimeout());
        }
        PreparedStatement query = requireNonNull(prepared.get(sql));
        return () -> {
            for (int index = 0; index < values.size(); index++) {
                query.setObject(index + 1, values.get(index));
            }
            return query.executeQuery();
        };
    }

    private static <T> Optional<Timed<T>> time(Execution execution, Reader<T> reader) throws SQLException {
        long start = System.nanoTime();
        try (ResultSet result = execution.execute()) {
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
            for (PreparedStatement query : prepared.values()) {
                query.close();
            }
            // In H2 the time-out belongs to the session, and would outlive the statement.
            statement.setQueryTimeout(0);
        }
    }
}
