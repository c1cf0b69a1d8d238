package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import java.util.List;

/**
 * How the engine runs a join.
 *
 * @param buildsLeft whether the left input is held in memory while the right one streams past, or the other way round
 * @param sortsBuild whether each key's build rows are sorted, so that an inequality selects a range of them
 * @param dynamicFilters the build keys that it publishes to scans and look-ups on its probe side
 */
public record JoinMethod(boolean buildsLeft, boolean sortsBuild, List<DynamicFilter> dynamicFilters) {
    public static final JoinMethod BUILD_RIGHT = new JoinMethod(false, false, List.of());
    public static final JoinMethod BUILD_LEFT = new JoinMethod(true, false, List.of());

    public JoinMethod sorted() {
        return new JoinMethod(buildsLeft, true, dynamicFilters);
    }

    public JoinMethod publishing(DynamicFilter filter) {
        return new JoinMethod(buildsLeft, sortsBuild, Lists.append(dynamicFilters, filter));
    }
}
