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
 * @param expectedBuildRows the estimate on which the plan rests; infinite if no size is to count as a surprise
 * @param groups whether it is a group-join: each build row is one group of the aggregation above
 */
public record JoinMethod(
        boolean buildsLeft,
        boolean sortsBuild,
        List<DynamicFilter> dynamicFilters,
        double expectedBuildRows,
        boolean groups) {
    public static final JoinMethod BUILD_RIGHT =
            new JoinMethod(false, false, List.of(), Double.POSITIVE_INFINITY, false);
    public static final JoinMethod BUILD_LEFT = BUILD_RIGHT.building(true);

    public JoinMethod building(boolean left) {
        return new JoinMethod(left, sortsBuild, dynamicFilters, expectedBuildRows, groups);
    }

    public JoinMethod sorted() {
        return new JoinMethod(buildsLeft, true, dynamicFilters, expectedBuildRows, groups);
    }

    public JoinMethod expecting(double buildRows) {
        return new JoinMethod(buildsLeft, sortsBuild, dynamicFilters, buildRows, groups);
    }

    public JoinMethod grouping() {
        return new JoinMethod(buildsLeft, sortsBuild, dynamicFilters, expectedBuildRows, true);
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

    public JoinMethod withFilters(List<DynamicFilter> filters) {
        return new JoinMethod(buildsLeft, sortsBuild, filters, expectedBuildRows, groups);
    }
}
