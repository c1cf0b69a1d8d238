package dev.millrace.planner.template;

import dev.millrace.planner.catalog.BaseTable;
import java.util.function.Function;
import java.util.Map;
import dev.millrace.planner.cost.Statistics;

/** The estimates on which the choice of a plan rested. If they no longer hold, the plan is still right, but may be slow. */
record Assumptions(Map<BaseTable, Double> rowCounts, Map<Column, Boolean> loaded, Map<Trial, Double> shares) {
    /** A plan outlives this much growth or shrinkage of a table, and so many rows more. */
    private static final double TOLERATED_CHANGE = 0.25;

    private static final double TOLERATED_ROWS = 32;

    /** A filter may keep so many times more or fewer rows than it did. */
    private static final double TOLERATED_FACTOR = 3;

    record Column(BaseTable table, int position) {
        boolean isLoaded(Statistics statistics) {
            return statistics.unloadedShare(table, position) < 0.5;
        }
    }

    boolean tablesAreAsLarge(Statistics statistics) {
        return rowCounts.entrySet().stream()
                .allMatch(table -> Math.abs(statistics.rowCount(table.getKey()) - table.getValue())
                        <= TOLERATED_CHANGE * table.getValue() + TOLERATED_ROWS);
    }

    /** @param share gives what a trial's filter keeps with the new values */
    boolean hold(Statistics statistics, Function<Trial, Double> share) {
        return tablesAreAsLarge(statistics)
                && loaded.entrySet().stream().allMatch(column -> column.getKey().isLoaded(statistics) == column.getValue())
                && shares.entrySet().stream().allMatch(trial -> areClose(trial.getValue(), share.apply(trial.getKey())));
    }

    private static boolean areClose(double planned, double current) {
        return Math.max(planned, current) <= TOLERATED_FACTOR * Math.min(planned, current);
    }
}
