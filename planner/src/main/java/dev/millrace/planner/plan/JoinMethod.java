package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How the engine runs a join.
 *
 * @param buildsLeft whether the left input is held in memory while the right one streams past, or the other way round
 * @param sortsBuild whether each key's build rows are sorted, so that an inequality selects a range of them
 * @param dynamicFilters the build keys that it publishes to scans and look-ups
 */
public record JoinMethod(boolean buildsLeft, boolean sortsBuild, List<DynamicFilter> dynamicFilters) {
    public static final JoinMethod BUILD_RIGHT = new JoinMethod(false, false, List.of());
    public static final JoinMethod BUILD_LEFT = new JoinMethod(true, false, List.of());

    public JoinMethod building(boolean left) {
        return new JoinMethod(left, sortsBuild, dynamicFilters);
    }

    public JoinMethod sorted() {
        return new JoinMethod(buildsLeft, true, dynamicFilters);
    }

    public JoinMethod publishing(DynamicFilter filter) {
        return withFilters(Lists.append(dynamicFilters, filter));
    }

    public boolean publishes(Scalar key) {
        return dynamicFilters.stream().anyMatch(filter -> filter.key().equals(key));
    }

    /** With the key of each filter replaced. */
    public JoinMethod withKeys(UnaryOperator<Scalar> replacement) {
        return withFilters(
                Lists.map(dynamicFilters, filter -> new DynamicFilter(filter.id(), replacement.apply(filter.key()))));
    }

    private JoinMethod withFilters(List<DynamicFilter> filters) {
        return new JoinMethod(buildsLeft, sortsBuild, filters);
    }
}
