package dev.millrace.executor.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.plan.Refresh;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The measures of one kept group, while the totals of rows are added to them and taken away. */
public final class RunningTotals {
    private final List<Refresh.Measure> measures;
    private final List<@Nullable Comparator<Object>> orders = new ArrayList<>();
    private final long[] counts;

    /** A sum so far, or the best value of a MIN or MAX among all that came. */
    private final @Nullable Object[] values;

    /** The best value of a MIN or MAX among those that went. */
    private final @Nullable Object[] bestLost;

    public RunningTotals(List<Refresh.Measure> measures, Host host) {
        this.measures = measures;
        this.counts = new long[measures.size()];
        this.values = new Object[measures.size()];
        this.bestLost = new Object[measures.size()];
        for (Refresh.Measure measure : measures) {
            SqlType type = measure.call().output().type();
            orders.add(
                    switch (measure.call().function()) {
                        case MIN -> host.order(type).reversed();
                        case MAX -> host.order(type);
                        default -> null;
                    });
        }
    }

    /** Starts a group without rows. */
    public void reset() {
        Arrays.fill(counts, 0);
        Arrays.fill(values, null);
        Arrays.fill(bestLost, null);
    }

    /**
     * Adds the measures of some rows, or takes them away.
     *
     * @param totals has a column for each measure
     */
    public void add(RowSet totals, int row, boolean gained) {
        for (int measure = 0; measure < counts.length; measure++) {
            Object value = totals.value(row, measure);
            if (value != null) {
                switch (measures.get(measure).call().function()) {
                    case COUNT -> counts[measure] += gained ? (Long) value : -(Long) value;
                    case SUM -> addToSum(measure, requireNonNull(DecimalResults.summand(value)), gained);
                    default -> keepBetter(gained ? values : bestLost, measure, value);
                }
            }
        }
    }

    public boolean hasRows() {
        return counts[0] > 0;
    }

    /**
     * Whether all measures follow from what has been added. They do not if the row with the least or greatest value may be
     * gone, or if a sum has met NaN or an infinity, which cannot be taken away again.
     */
    public boolean areKnown() {
        for (int measure = 0; measure < counts.length && hasRows(); measure++) {
            Object value = values[measure];
            Object lost = bestLost[measure];
            Comparator<Object> order = orders.get(measure);
            if (order == null ? value instanceof Double : lost != null && order.compare(lost, value) >= 0) {
                return false;
            }
        }
        return true;
    }

    public @Nullable Object result(int measure) {
        return switch (measures.get(measure).call().function()) {
            case COUNT -> counts[measure];
            case SUM -> sum(measure);
            default -> hasRows() ? values[measure] : null;
        };
    }

    private void addToSum(int measure, Object summand, boolean gained) {
        Object signed = !gained && summand instanceof BigDecimal number ? number.negate() : summand;
        Object sum = values[measure];
        values[measure] = sum == null ? signed : DecimalResults.add(sum, signed);
    }

    private void keepBetter(@Nullable Object[] best, int measure, Object value) {
        Object earlier = best[measure];
        if (earlier == null || requireNonNull(orders.get(measure)).compare(value, earlier) > 0) {
            best[measure] = value;
        }
    }

    private @Nullable Object sum(int measure) {
        Refresh.Summands finest = null;
        for (Refresh.Summands summands : measures.get(measure).summands()) {
            finest = counts[summands.count()] > 0 ? summands : finest;
        }
        if (finest == null) {
            return null;
        }
        SqlType type = measures.get(measure).call().output().type();
        BigDecimal sum = (BigDecimal) requireNonNull(values[measure]);
        return DecimalResults.sum(
                type.kind() == TypeKind.NUMERIC ? sum.setScale(finest.scale(), RoundingMode.UNNECESSARY) : sum, type);
    }
}
