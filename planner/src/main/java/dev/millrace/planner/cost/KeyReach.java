package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanNode;
import java.util.List;
import java.util.OptionalDouble;

/**
 * Corrects the estimate of a join whose one side uses only a short stretch of the other's keys, as five years of sales
 * do of a calendar of two centuries. A filter for one year keeps a two-hundredth of the calendar, but a fifth of the
 * sales.
 */
final class KeyReach {
    /** Of the table's keys. A longer stretch is much like the whole. */
    private static final double LONGEST_STRETCH = 0.5;
    /** About half a row of a sample. A filter that no sampled row passes is taken to ask for keys that are in use. */
    private static final double UNSEEN_SHARE = Selectivity.RARE / 2;

    private KeyReach() {}

    /**
     * How many times as many rows the join keeps as the filter's share of its own table suggests.
     *
     * @param table the input that has the key, which counts only as a filtered scan
     * @param referrer the column that is joined to the key
     */
    static double factor(Plan table, Symbol key, Symbol referrer, Estimator estimator) {
        FilteredTable filtered = FilteredTable.of(table, key).orElse(null);
        if (filtered == null
                || !key.type().comparesDirectlyWith(referrer.type())
                || estimator.column(referrer).domain()
                        > LONGEST_STRETCH * estimator.column(key).domain()) {
            return 1;
        }
        FilterNode filter = filtered.filter();
        ScanNode scan = filtered.scan();
        List<Object> used = estimator.column(referrer).histogram().get().bounds();
        if (used.isEmpty()) {
            return 1;
        }
        List<Scalar> inStretch = List.of(
                Predicates.compare(Operation.GREATER_OR_EQUAL, key, new Literal(used.get(0), referrer.type())),
                Predicates.compare(
                        Operation.LESS_OR_EQUAL, key, new Literal(used.get(used.size() - 1), referrer.type())));
        Statistics statistics = estimator.statistics();
        double stretch = statistics.selectivity(scan, Predicates.and(inStretch)).orElse(1);
        if (stretch == 0 || stretch > LONGEST_STRETCH) {
            return 1;
        }
        OptionalDouble passing = statistics.selectivity(scan, filter.predicate());
        OptionalDouble both = statistics.selectivity(scan, Predicates.and(Lists.concat(filter.conjuncts(), inStretch)));
        if (passing.isEmpty() || both.isEmpty()) {
            return 1;
        }
        double passingInStretch = (both.getAsDouble() + UNSEEN_SHARE) / (passing.getAsDouble() + UNSEEN_SHARE);
        // The join cannot keep more than it would without the filter.
        return Math.min(passingInStretch / stretch, estimator.rows(scan) / estimator.rows(filter));
    }
}
