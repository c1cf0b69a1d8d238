package dev.millrace.driver.explain;

import dev.millrace.executor.profile.Profile;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Route;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been planned for EXPLAIN.
 *
 * @param route the decision's, or H2 if something else overrules that
 * @param statistics those that it was planned with; null if they cover a table that the user may not read
 * @param sql the one statement that a server would be sent
 * @param run runs the plan and counts its rows; it throws if it cannot
 */
public record Inspection(
        Decision decision,
        Route route,
        String reason,
        @Nullable Statistics statistics,
        List<String> warnings,
        @Nullable String sql,
        ToLongFunction<Profile> run) {}
