package dev.millrace.bench.slow;

import dev.millrace.cli.measure.Query;
import dev.millrace.cli.workload.Workload;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * One script: statements that make the data, and then the query to time.
 *
 * @param query its order leaves no ties that an application could see
 */
public record SlowShape(List<String> setup, Query query) {
    public static final List<String> NAMES = List.of(
            "correlated-count-over-distinct",
            "daily-average-truncated-time",
            "dense-rank-page-having-aliases",
            "exists-without-index",
            "grants-join-by-in-list",
            "group-over-distinct",
            "join-derived-table-in-list",
            "join-of-two-ctes",
            "join-order-by-limit",
            "join-to-java-table-function",
            "latest-run-ctes-with-clob",
            "left-join-ranked-subquery",
            "limit-over-view",
            "newest-row-self-anti-join",
            "or-in-outer-join",
            "recursive-cte-in-subquery",
            "sliding-window-sum",
            "subtree-by-ored-nested-in",
            "text-key-joined-to-number",
            "twelve-table-join",
            "two-outer-joins-filtered-in-where",
            "union-fetch-first");

    /** Reads the script of one of the {@link #NAMES}. Each statement in it ends with a semicolon and a line break. */
    public static SlowShape named(String name) {
        List<String> statements = Workload.statements(SlowShape.class, name + ".sql");
        int last = statements.size() - 1;
        return new SlowShape(statements.subList(0, last), new Query(name, statements.get(last), Query.TOTAL_ORDER));
    }

    /** Fills an empty database, and returns the query. */
    public Query load(Connection database) throws SQLException {
        try (Statement statement = database.createStatement()) {
            for (String sql : setup) {
                statement.execute(sql);
            }
        }
        return query;
    }
}
