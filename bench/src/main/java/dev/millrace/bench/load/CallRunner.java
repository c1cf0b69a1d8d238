package dev.millrace.bench.load;

import dev.millrace.cli.measure.Answer;
import dev.millrace.cli.measure.AnswerComparison;
import dev.millrace.cli.measure.QueryTimer;
import dev.millrace.cli.measure.Routing;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs calls on one database: through a connection for each side, and a third for all that is not timed. */
final class CallRunner implements AutoCloseable {
    private static final int LAZY_ROWS = 10;

    private final boolean lazy;
    private final Connection other;
    private final Connection h2;
    private final Connection millrace;

    /** @param answer empty if the time-out stopped the call */
    record Run(long nanos, Optional<Answer> answer) {}

    /** @param settings are appended to the URL of either side */
    CallRunner(String h2Url, String settings, boolean lazy) throws SQLException {
        this.lazy = lazy;
        String url = h2Url + (lazy ? ";LAZY_QUERY_EXECUTION=TRUE" : "");
        other = DriverManager.getConnection(url);
        h2 = DriverManager.getConnection(url + settings);
        millrace = DriverManager.getConnection(Side.MILLRACE.url(url + settings));
    }

    /** Not timed. */
    void execute(Side side, String sql) throws SQLException {
        try (Statement statement = (side == Side.H2 ? other : millrace).createStatement()) {
            statement.execute(sql);
        }
    }

    /** Commits the call's write, and reads its pages so that neither side pays for the other. */
    void prepare(Call call) throws SQLException {
        if (call.write().isPresent()) {
            execute(Side.H2, call.write().get());
        }
        ask(other, call.sql(), call.parameters());
    }

    /** Timed from preparing the statement to closing it. */
    Run run(Side side, Call call) throws SQLException {
        String sql = call.sql();
        long start = System.nanoTime();
        try {
            Answer answer = ask(side == Side.H2 ? h2 : millrace, sql, call.parameters());
            return new Run(System.nanoTime() - start, Optional.of(answer));
        } catch (SQLException e) {
            if (!QueryTimer.wasCancelled(e)) {
                throw e;
            }
            return new Run(System.nanoTime() - start, Optional.empty());
        }
    }

    /** In what way Millrace's answer is wrong, if it is. */
    Optional<String> difference(Call call, Answer expected, Answer actual) throws SQLException {
        Optional<String> difference = AnswerComparison.difference(expected, actual, call.sortColumns());
        boolean keepsAnyRows =
                call.sortColumns().isEmpty() && (lazy || !call.limit().isEmpty());
        return difference.isPresent() && keepsAnyRows && isAnotherChoice(call, expected, actual)
                ? Optional.empty()
                : difference;
    }

    Routing lastRouting() throws SQLException {
        return Routing.ofLastQuery(millrace);
    }

    @Override
    public void close() throws SQLException {
        try (other;
                h2) {
            millrace.close();
        }
    }

    /** Whether it has as many different rows, each of which the query has without its limit. */
    private boolean isAnotherChoice(Call call, Answer expected, Answer actual) throws SQLException {
        if (!expected.columns().equals(actual.columns())
                || actual.rows().size() != expected.rows().size()
                || new HashSet<>(actual.rows()).size() != actual.rows().size()) {
            return false;
        }
        String search = actual.columns().stream()
                .map(column -> column.label() + " = ?")
                .collect(Collectors.joining(" AND ", "SELECT 1 FROM (" + call.body() + ") WHERE ", ""));
        for (List<@Nullable Object> row : actual.rows()) {
            List<@Nullable Object> values = new ArrayList<>(call.parameters());
            values.addAll(row);
            if (ask(other, search, values).rows().isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private Answer ask(Connection connection, String sql, List<? extends @Nullable Object> values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < values.size(); index++) {
                statement.setObject(index + 1, values.get(index));
            }
            try (ResultSet result = statement.executeQuery()) {
                return Answer.read(result, lazy ? LAZY_ROWS : Integer.MAX_VALUE);
            }
        }
    }
}
