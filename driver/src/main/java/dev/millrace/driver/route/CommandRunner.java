package dev.millrace.driver.route;

import dev.millrace.driver.h2.H2Results;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.optimize.Passes;
import dev.millrace.planner.type.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs one of Millrace's own statements. None of them commits, or counts as the connection's last query. */
final class CommandRunner {
    private final Router router;
    private final Request request;

    CommandRunner(Router router, Request request) {
        this.router = router;
        this.request = request;
    }

    /** Whether the outcome is a result set. */
    boolean run() throws SQLException {
        MillraceCommand command = request.text().command();
        if (command instanceof MillraceCommand.SetSetting set) {
            H2Results.setUpdateCount(request.statement(), 0);
            router.set(set.setting(), set.value());
            return false;
        }
        if (command instanceof MillraceCommand.Explain explain) {
            String plan = router.explain(new Request(
                    request.statement(),
                    SqlStatement.of(explain.query()),
                    request.escapeProcessing(),
                    request.boundElsewhere()));
            H2Results.setTable(request.statement(), Map.of("PLAN", SqlType.VARCHAR), List.of(List.of(plan)));
        } else if (command instanceof MillraceCommand.ShowRewriters) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            Passes.descriptions().forEach((name, description) -> rows.add(List.of(name, description)));
            H2Results.setTable(
                    request.statement(),
                    Lists.zip(List.of("NAME", "DESCRIPTION"), List.of(SqlType.VARCHAR, SqlType.VARCHAR)),
                    rows);
        } else {
            showLastQuery();
        }
        return true;
    }

    private void showLastQuery() throws SQLException {
        Map<String, SqlType> columns = Lists.zip(
                List.of("ROUTE", "REASON", "PLANNING_MS", "EXECUTION_MS", "ROW_COUNT"),
                List.of(SqlType.VARCHAR, SqlType.VARCHAR, SqlType.DOUBLE, SqlType.DOUBLE, SqlType.BIGINT));
        List<List<@Nullable Object>> rows = new ArrayList<>();
        router.lastQuery()
                .ifPresent(query -> rows.add(Arrays.asList(
                        query.route().label(),
                        query.reason(),
                        query.planningNanos() / 1e6,
                        query.executionNanos() / 1e6,
                        query.rows() < 0 ? null : query.rows())));
        H2Results.setTable(request.statement(), columns, rows);
    }
}
