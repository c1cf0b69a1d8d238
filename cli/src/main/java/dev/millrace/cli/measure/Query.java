package dev.millrace.cli.measure;

import java.util.List;

/**
 * A query to measure.
 *
 * @param sortColumns the labels of the result columns in its ORDER BY; rows equal in them may come in any order
 */
public record Query(String name, String sql, List<String> sortColumns) {
    public Query {
        sortColumns = List.copyOf(sortColumns);
    }

    public Query named(String newName) {
        return new Query(newName, sql, sortColumns);
    }
}
