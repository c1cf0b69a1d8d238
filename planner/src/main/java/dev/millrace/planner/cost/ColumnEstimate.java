package dev.millrace.planner.cost;

import java.util.function.Supplier;

/**
 * What is expected of a column.
 *
 * @param domain how many values it can take. Only a filter on the column itself reduces this; filters on other columns
 *     thin out its rows, which is already in the row count.
 * @param tableRows the unfiltered size of the relation in which the column is defined
 */
public record ColumnEstimate(double domain, double nullShare, double tableRows, Supplier<Histogram> histogram) {
    ColumnEstimate(double domain, double nullShare, double tableRows) {
        this(domain, nullShare, tableRows, () -> Histogram.UNKNOWN);
    }

    ColumnEstimate narrowed(double share) {
        return new ColumnEstimate(Math.max(1, domain * share), 0, tableRows);
    }
}
