package dev.millrace.cli.measure;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query to measure.
 *
 * @param sortColumns the labels of the result columns in its ORDER BY; rows equal in them may come in any order
 * @param peerSql the same query in DuckDB's dialect
 * @param parameters H2's expressions for their values, with commas between and X for the number of the run; may be empty
 */
public record Query(String name, String sql, List<String> sortColumns, String peerSql, String parameters) {
    /** The sort columns of a query whose ORDER BY leaves no ties. */
    public static final List<String> TOTAL_ORDER = List.of("*");

    public Query {
        sortColumns = List.copyOf(sortColumns);
    }

    public Query(String name, String sql, List<String> sortColumns) {
        this(name, sql, sortColumns, sql, "");
    }

    public Query named(String newName) {
        return new Query(newName, sql, sortColumns, peerSql, parameters);
    }

    /** The values of the parameters in one run. */
    public List<@Nullable Object> values(int run, Connection h2) throws SQLException {
        if (parameters.isEmpty()) {
            return List.of();
        }
        try (Statement statement = h2.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT " + parameters + " FROM SYSTEM_RANGE(" + run + ", " + run + ")")) {
            return Answer.read(result).rows().get(0);
        }
    }
}
