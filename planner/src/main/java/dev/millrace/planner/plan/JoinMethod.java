package dev.millrace.planner.plan;

import java.util.List;

/**
 * How the engine runs a join.
 *
 * @param buildsLeft whether the left input is held in memory while the right one streams past, or the other way round
 * @param dynamicFilters the build keys that it publishes to scans on its probe side
 */
public record JoinMethod(boolean buildsLeft, List<DynamicFilter> dynamicFilters) {
    public static final JoinMethod BUILD_RIGHT = new JoinMethod(false, List.of());
    public static final JoinMethod BUILD_LEFT = new JoinMethod(true, List.of());
}
