package dev.millrace.driver.explain;

import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.optimize.Decision;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been planned for EXPLAIN.
 *
 * @param statistics those that it was planned with; null if they cover a table that the user may not read
 * @param sql the one statement that a server would be sent
 * @param run runs the plan, unless its route is H2; it throws if it cannot
 */
public record Inspection(
        Decision decision,
        @Nullable Statistics statistics,
        List<String> warnings,
        @Nullable String sql,
        Function<Profile, RowSet> run) {}
