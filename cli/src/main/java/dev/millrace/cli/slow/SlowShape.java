package dev.millrace.cli.slow;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.measure.Query;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * One script: statements that make the data, and then the query to time.
 *
 * @param query its order leaves no ties that an application could see
 */
public record SlowShape(List<String> setup, Query query) {
    public static final List<String> NAMES = List.of(
            "correlated-count-over-distinct",
            "exists-without-index",
            "group-over-distinct",
            "join-derived-table-in-list",
            "join-of-two-ctes",
            "join-order-by-limit",
            "left-join-ranked-subquery",
            "limit-over-view",
            "newest-row-self-anti-join",
            "or-in-outer-join",
            "recursive-cte-in-subquery",
            "sliding-window-sum",
            "twelve-table-join",
            "union-fetch-first");

    /** Reads the script of one of the {@link #NAMES}. Each statement in it ends with a semicolon and a line break. */
    public static SlowShape named(String name) {
        try (InputStream script = requireNonNull(SlowShape.class.getResourceAsStream(name + ".sql"), name)) {
            List<String> statements = List.of(new String(script.readAllBytes(), StandardCharsets.UTF_8).split(";\\R"));
            int last = statements.size() - 1;
            return new SlowShape(statements.subList(0, last), new Query(name, statements.get(last), List.of()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Fills an empty database, and returns the query such that every column's order is checked. */
    public Query load(Connection database) throws SQLException {
        try (Statement statement = database.createStatement()) {
            for (String sql : setup) {
                statement.execute(sql);
            }
        }
        try (PreparedStatement prepared = database.prepareStatement(query.sql())) {
            ResultSetMetaData columns = prepared.getMetaData();
            List<String> labels = new ArrayList<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                labels.add(columns.getColumnLabel(column));
            }
            return new Query(query.name(), query.sql(), labels);
        }
    }
}
