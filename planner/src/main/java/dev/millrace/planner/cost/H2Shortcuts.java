package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.property.Nullability;
import java.util.List;
import java.util.Optional;

/** The aggregations that H2 answers from an index without reading the table's rows. All need a table without a filter. */
final class H2Shortcuts {
    /** ANALYZE looks at so many rows, and H2 skips through an index if fewer than a fifth of them were distinct. */
    private static final double ANALYZED_ROWS = 10_000;

    private static final double SKIPPING_SHARE = 0.2;

    private H2Shortcuts() {}

    /** H2 keeps a table's row count, and reads a minimum or maximum from the end of an index. */
    static Optional<H2Work> withoutScan(AggregateNode aggregate, Estimator estimator) {
        if (!aggregate.isGlobal()
                || !(aggregate.input() instanceof ScanNode scan)
                || !aggregate.calls().stream().allMatch(call -> isQuick(call, scan))) {
            return Optional.empty();
        }
        return Optional.of(
                new H2Work(aggregate.calls().size() * H2TableAccess.descent(estimator.rows(scan)), 0, 1, List.of()));
    }

    /** For SELECT DISTINCT of one column with few values, H2 descends its index once for each. It does not for GROUP BY. */
    static Optional<H2Work> skipping(AggregateNode aggregate, Estimator estimator) {
        if (!aggregate.spelledDistinct()
                || aggregate.keys().size() != 1
                || !(aggregate.input() instanceof ScanNode scan)
                || !scan.leadsIndex(aggregate.keys().get(0))) {
            return Optional.empty();
        }
        double rows = estimator.rows(scan);
        double values = estimator.distinctValues(aggregate.keys(), rows);
        double analyzed = Math.min(rows, ANALYZED_ROWS);
        double valuesSeen = values * -Math.expm1(-analyzed / values);
        return valuesSeen < SKIPPING_SHARE * analyzed
                ? Optional.of(new H2Work(0, values * H2TableAccess.descent(rows), values, aggregate.keys()))
                : Optional.empty();
    }

    private static boolean isQuick(AggregateCall call, ScanNode scan) {
        Symbol argument = call.argument();
        if (argument == null) {
            return true;
        }
        return switch (call.function()) {
            case COUNT -> !call.distinct() && Nullability.nonNull(scan).contains(argument);
            case MIN, MAX -> scan.leadsIndex(argument);
            default -> false;
        };
    }
}
