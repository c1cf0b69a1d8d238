package dev.millrace.tests.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * All that an application can see of a query's outcome, as text that is equal only if the outcomes are.
 *
 * @param columns the metadata of each column
 * @param rows each with the Java class and the exact text of every value, so that 1.0 differs from 1.00
 */
public record Answer(List<String> columns, List<String> rows, Optional<SQLException> failure) {
    private static final int ROWS_SHOWN = 12;

    /** Runs a query. */
    public interface Query {
        ResultSet run() throws SQLException;
    }

    /** Uses a plain statement if there are no parameters, and a prepared one otherwise. */
    public static Answer of(Connection connection, String sql, Object... parameters) {
        return upTo(0, connection, sql, parameters);
    }

    /** The same under {@link Statement#setMaxRows}. */
    public static Answer upTo(int maxRows, Connection connection, String sql, Object... parameters) {
        try (Statement statement =
                parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql)) {
            statement.setMaxRows(maxRows);
            if (statement instanceof PreparedStatement prepared) {
                for (int index = 0; index < parameters.length; index++) {
                    prepared.setObject(index + 1, parameters[index]);
                }
                return of(prepared::executeQuery);
            }
            return of(() -> statement.executeQuery(sql));
        } catch (SQLException e) {
            return failed(e);
        }
    }

    /** Reads the query's result to its end, or keeps its exception. */
    public static Answer of(Query query) {
        try (ResultSet result = query.run()) {
            List<String> columns = describe(result.getMetaData());
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner(" | ");
                for (int column = 1; column <= columns.size(); column++) {
                    row.add(cell(result, column));
                }
                rows.add(row.toString());
            }
            return new Answer(columns, rows, Optional.empty());
        } catch (SQLException e) {
            return failed(e);
        }
    }

    /** The SQLState of the failure; empty text if the query was answered. */
    public String sqlState() {
        return failure.map(SQLException::getSQLState).orElse("");
    }

    /** Fails unless this equals H2's answer, with the rows in any order unless {@code ordered}. */
    public void assertSameAs(Answer h2, boolean ordered, String what) {
        assertEquals(
                h2.failureKind(),
                failureKind(),
                () -> what + "\nH2: " + h2.failure + "\nMillrace: " + failure + "\nfailure");
        assertEquals(h2.columns, columns, () -> what + "\nmetadata");
        List<String> expected = ordered ? h2.rows : h2.rows.stream().sorted().toList();
        List<String> actual = ordered ? rows : rows.stream().sorted().toList();
        int first = Arrays.mismatch(expected.toArray(), actual.toArray());
        if (first >= 0) {
            fail("%s%nrows differ from %srow %d on%nH2, %s%nMillrace, %s"
                    .formatted(
                            what,
                            ordered ? "" : "sorted ",
                            first + 1,
                            excerpt(expected, first),
                            excerpt(actual, first)));
        }
    }

    private String failureKind() {
        return failure.map(e -> e.getClass().getName() + " " + e.getSQLState() + " " + e.getErrorCode())
                .orElse("none");
    }

    private static Answer failed(SQLException failure) {
        return new Answer(List.of(), List.of(), Optional.of(failure));
    }

    private static String excerpt(List<String> rows, int from) {
        return rows.size() + " rows:\n  "
                + String.join("\n  ", rows.subList(from, Math.min(rows.size(), from + ROWS_SHOWN)));
    }

    private static String cell(ResultSet result, int column) throws SQLException {
        Object value;
        try {
            value = result.getObject(column);
        } catch (SQLException e) {
            // A DECFLOAT that is not finite has a text, but no Java object.
            return e.getSQLState() + ":" + result.getString(column);
        }
        if (value == null) {
            return "null";
        }
        return value.getClass().getSimpleName() + ":"
                + (value instanceof BigDecimal ? value.toString() : result.getString(column));
    }

    private static List<String> describe(ResultSetMetaData metadata) throws SQLException {
        List<String> columns = new ArrayList<>();
        for (int column = 1; column <= metadata.getColumnCount(); column++) {
            columns.add(Arrays.asList(
                            metadata.getColumnLabel(column),
                            metadata.getColumnName(column),
                            metadata.getSchemaName(column),
                            metadata.getTableName(column),
                            metadata.getColumnType(column),
                            metadata.getColumnTypeName(column),
                            metadata.getColumnClassName(column),
                            metadata.getPrecision(column),
                            metadata.getScale(column),
                            metadata.getColumnDisplaySize(column),
                            metadata.isNullable(column),
                            metadata.isAutoIncrement(column))
                    .toString()
                    // H2 names a derived table without an alias from a counter of the session.
                    .replaceAll("\\b_\\d+\\b", "_n"));
        }
        return columns;
    }
}
