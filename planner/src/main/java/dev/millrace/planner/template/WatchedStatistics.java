package dev.millrace.planner.template;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.cost.Distortion;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.Tier;
import dev.millrace.planner.plan.ObservedRows;
import dev.millrace.planner.plan.ScanNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/** Notes what the optimizer asks of the statistics. */
final class WatchedStatistics implements Statistics {
    /** Each trial adds to the time of every later planning. */
    private static final int MAX_TRIALS = 12;

    private final Statistics statistics;
    private final Optional<ObservedRows> observed;
    private final Map<BaseTable, Double> rowCounts = new HashMap<>();
    private final Map<Assumptions.Column, Boolean> loaded = new HashMap<>();

    /** The conjuncts with slots, by the columns that they read: an index may serve each such group alone. */
    private final Map<Set<Symbol>, Filter> filters = new LinkedHashMap<>();

    private record Filter(ScanNode scan, Set<Scalar> conjuncts) {}

    WatchedStatistics(Statistics statistics, Optional<ObservedRows> observed) {
        this.observed = observed;
        this.statistics = statistics;
    }

    Assumptions assumptions() {
        Map<Trial, Double> shares = new LinkedHashMap<>();
        filters.values().stream()
                .map(filter -> new Trial(filter.scan(), Predicates.and(filter.conjuncts())))
                .distinct()
                .limit(MAX_TRIALS)
                .forEach(trial -> shares.put(trial, trial.share(statistics, Slot::example)));
        return new Assumptions(Map.copyOf(rowCounts), Map.copyOf(loaded), shares, observed);
    }

    @Override
    public double rowCount(BaseTable table) {
        return rowCounts.computeIfAbsent(table, statistics::rowCount);
    }

    @Override
    public OptionalDouble selectivity(ScanNode scan, Scalar condition) {
        for (Scalar conjunct : Predicates.conjuncts(condition)) {
            if (Slot.occursIn(conjunct) && !Scalars.isConstant(conjunct)) {
                filters.computeIfAbsent(Scalars.symbols(conjunct), columns -> new Filter(scan, new LinkedHashSet<>()))
                        .conjuncts()
                        .add(conjunct);
            }
        }
        return statistics.selectivity(scan, condition);
    }

    @Override
    public double unloadedShare(BaseTable table, int position) {
        loaded.computeIfAbsent(new Assumptions.Column(table, position), column -> column.isLoaded(statistics));
        return statistics.unloadedShare(table, position);
    }

    @Override
    public OptionalDouble roughSelectivity(ScanNode scan, Scalar condition, int rows) {
        return statistics.roughSelectivity(scan, condition, rows);
    }

    @Override
    public Optional<Set<Long>> passingKeys(ScanNode scan, Scalar condition, List<Long> rowKeys) {
        return statistics.passingKeys(scan, condition, rowKeys);
    }

    @Override
    public Optional<ObservedRows> observed() {
        return observed;
    }

    @Override
    public boolean isRemote() {
        return statistics.isRemote();
    }

    @Override
    public ColumnStatistics column(BaseTable table, int position) {
        return statistics.column(table, position);
    }

    @Override
    public double memoryBytes() {
        return statistics.memoryBytes();
    }

    @Override
    public double decodingNanos(BaseTable table) {
        return statistics.decodingNanos(table);
    }

    @Override
    public double rowsSortedInMemory() {
        return statistics.rowsSortedInMemory();
    }

    @Override
    public boolean isStreamed(ScanNode scan) {
        return statistics.isStreamed(scan);
    }

    @Override
    public double morselRows() {
        return statistics.morselRows();
    }

    @Override
    public Tier tier(Call call) {
        return statistics.tier(call);
    }

    @Override
    public Distortion distortion() {
        return statistics.distortion();
    }
}
