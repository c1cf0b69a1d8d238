package dev.millrace.planner.cost;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Tier;
import dev.millrace.planner.plan.ObservedRows;
import dev.millrace.planner.plan.ScanNode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Supplier;

/** What is known about the data. For unchanged tables the answers do not vary, so plans are repeatable. */
public interface Statistics {
    double rowCount(BaseTable table);

    /** Whether the tables are behind a server: every run then reads them over the wire, in one statement. */
    default boolean isRemote() {
        return false;
    }

    ColumnStatistics column(BaseTable table, int position);

    /** The share of the table's rows that satisfy a condition on the scan's outputs; empty if it cannot be tested. */
    OptionalDouble selectivity(ScanNode scan, Scalar condition);

    /** The same from fewer rows, for a condition that is dear to test. */
    default OptionalDouble roughSelectivity(ScanNode scan, Scalar condition, int rows) {
        return selectivity(scan, condition);
    }

    /** Those of a few row keys whose rows exist and satisfy the condition; empty if it cannot be tested. */
    default Optional<Set<Long>> passingKeys(ScanNode scan, Scalar condition, List<Long> rowKeys) {
        return Optional.empty();
    }

    /** What an abandoned run of this query has shown, which overrules any estimate. */
    default Optional<ObservedRows> observed() {
        return Optional.empty();
    }

    /** How much of a column would have to be read from H2 before the engine could scan it, from 0 to 1. */
    double unloadedShare(BaseTable table, int position);

    /** What one query can hold. It does not vary with the state of the heap, nor with other queries. */
    default double memoryBytes() {
        return Double.POSITIVE_INFINITY;
    }

    /** How many rows H2 sorts on the heap. With more, it inserts them one by one into a temporary file. */
    default double rowsSortedInMemory() {
        return Double.POSITIVE_INFINITY;
    }

    /** What H2 spends on reading each row of a scan from its file. */
    default double decodingNanos(BaseTable table) {
        return 0;
    }

    /** Whether a scan's columns are too large to be stored, so that every run reads them from H2. */
    default boolean isStreamed(ScanNode scan) {
        return false;
    }

    /** How many rows of a table one thread scans at a time. */
    default double morselRows() {
        return Double.POSITIVE_INFINITY;
    }

    /** How the engine would compute the call, apart from its arguments. */
    default Tier tier(Call call) {
        return Tier.KERNEL;
    }

    default Distortion distortion() {
        return Distortion.NONE;
    }

    /**
     * Estimates for one column.
     *
     * @param ascending whether its values seem to grow with the row key
     * @param histogram is built on demand, as few plans need one
     */
    record ColumnStatistics(
            double distinctValues, double nullShare, boolean ascending, Supplier<Histogram> histogram) {}
}
