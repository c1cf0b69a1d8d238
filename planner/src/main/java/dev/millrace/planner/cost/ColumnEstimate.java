package dev.millrace.planner.cost;

import java.util.Map;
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

    /** The values that are much more frequent than others, with their shares. A unique column needs no sample for that. */
    Map<Object, Double> frequentValues() {
        return domain >= tableRows ? Map.of() : histogram.get().frequentValues(domain);
    }

    ColumnEstimate narrowed(double share) {
        return new ColumnEstimate(Math.max(1, domain * share), 0, tableRows);
    }
}
