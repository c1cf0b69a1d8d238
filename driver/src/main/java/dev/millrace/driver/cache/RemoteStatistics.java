package dev.millrace.driver.cache;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.h2.remote.RemoteCatalog;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.Histogram;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.plan.ScanNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The statistics for planning one query on a server: its row counts, and distinct counts from samples that it takes.
 * No condition is tried on the data, so all queries of one shape get the same estimates, whatever their values.
 */
public final class RemoteStatistics implements Statistics {
    /** Without a sample, each value is taken to occur this often. */
    private static final double GUESSED_REPEATS = 10;

    private final RemoteCatalog catalog;
    private final Map<BaseTable, Long> rowCounts;
    private final Map<Column, ColumnStatistics> columns = new HashMap<>();

    private record Column(BaseTable table, int position) {}

    public RemoteStatistics(RemoteCatalog catalog) {
        this.catalog = catalog;
        this.rowCounts = catalog.initialState().rowCounts();
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public double rowCount(BaseTable table) {
        return (double) requireNonNull(rowCounts.get(table));
    }

    @Override
    public ColumnStatistics column(BaseTable table, int position) {
        return columns.computeIfAbsent(new Column(table, position), key -> estimate(table, position));
    }

    /** A guess by the whole table's counts, before the estimates for its columns are narrowed by the same condition. */
    @Override
    public OptionalDouble selectivity(ScanNode scan, Scalar condition) {
        Estimator unfiltered = new Estimator(this);
        unfiltered.rows(scan);
        return OptionalDouble.of(unfiltered.selectivity(condition));
    }

    @Override
    public double unloadedShare(BaseTable table, int position) {
        return 1;
    }

    private ColumnStatistics estimate(BaseTable table, int position) {
        double rows = rowCount(table);
        if (table.isUnique(List.of(position)) || rows <= GUESSED_REPEATS) {
            return new ColumnStatistics(
                    rows, 0, table.rowKeyColumn().equals(Optional.of(position)), () -> Histogram.UNKNOWN);
        }
        return catalog.sample(table, position)
                .filter(sample -> sample.values() > 0)
                .map(sample -> scaled(sample, rows))
                .orElseGet(() -> new ColumnStatistics(rows / GUESSED_REPEATS, 0, false, () -> Histogram.UNKNOWN));
    }

    /** Haas and Stokes' estimator. */
    private static ColumnStatistics scaled(RemoteCatalog.ColumnSample sample, double rows) {
        double values = (double) sample.values();
        double sampledShare = Math.min(1, (double) sample.rows() / rows);
        double distinct =
                values * (double) sample.distinct() / (values - (double) sample.singles() * (1 - sampledShare));
        return new ColumnStatistics(distinct, 1 - values / (double) sample.rows(), false, () -> Histogram.UNKNOWN);
    }
}
