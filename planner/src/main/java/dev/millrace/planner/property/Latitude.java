package dev.millrace.planner.property;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.plan.WindowFrame;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.plan.WithNode;
import java.util.List;

/**
 * How far two right answers to a query may differ, because SQL leaves the choice open. It errs towards more latitude.
 *
 * @param sortColumns the result columns that the ORDER BY starts with, whose sequence of values is fixed
 */
public record Latitude(Rows rows, List<Integer> sortColumns) {
    /** Which rows a right answer has. */
    public enum Rows {
        FIXED,
        /** A limit cuts through ties: the rows that equal the first or the last in the sort columns may be others. */
        FIXED_BETWEEN_TIES,
        /** A choice made inside the query can change anything. */
        OPEN
    }

    /**
     * @param query as bound
     * @param writtenSortKeys how many keys its outermost ORDER BY has; any further ones only mimic H2's habits
     */
    public static Latitude of(QueryPlan query, int writtenSortKeys) {
        Plan top = query.root();
        while (top instanceof WithNode || top instanceof ProjectNode) {
            top = top instanceof WithNode with ? with.body() : ((ProjectNode) top).input();
        }
        List<Plan> finalLimit = top instanceof LimitNode ? List.of(top) : List.of();
        Plan limited = top instanceof LimitNode limit ? limit.input() : top;
        List<Symbol> keys = sortKeys(limited, writtenSortKeys);
        List<Integer> columns = keys.stream()
                .map(query.columns()::indexOf)
                .takeWhile(column -> column >= 0)
                .toList();
        if (Plans.contains(query.root(), node -> choosesByRowOrder(node) && !finalLimit.contains(node))) {
            return new Latitude(Rows.OPEN, columns);
        }
        boolean cutsTies = top instanceof LimitNode && !Keys.isDistinctOn(limited, keys);
        return new Latitude(cutsTies ? Rows.FIXED_BETWEEN_TIES : Rows.FIXED, columns);
    }

    private static List<Symbol> sortKeys(Plan plan, int most) {
        return plan instanceof SortNode sort
                ? SortKey.symbols(
                        sort.keys().subList(0, Math.min(most, sort.keys().size())))
                : List.of();
    }

    private static boolean choosesByRowOrder(Plan node) {
        if (node instanceof LimitNode limit) {
            return !Keys.isDistinctOn(limit.input(), sortKeys(limit.input(), 1));
        }
        if (node instanceof WindowNode window) {
            return window.calls().stream().anyMatch(Latitude::tellsPeersApart)
                    && !Keys.isDistinctOn(
                            window.input(), Lists.concat(window.partition(), SortKey.symbols(window.order())));
        }
        return node instanceof AggregateNode aggregate
                && aggregate.calls().stream().anyMatch(call -> mayFollowRowOrder(call.function()));
    }

    private static boolean tellsPeersApart(WindowCall call) {
        return switch (call.function()) {
            case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> false;
            case AGGREGATE ->
                call.frame().unit() == WindowFrame.Unit.ROWS || mayFollowRowOrder(requireNonNull(call.aggregate()));
            default -> true;
        };
    }

    private static boolean mayFollowRowOrder(AggregateFunction function) {
        return switch (function) {
            case COUNT, SUM, AVG, MIN, MAX, STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP -> false;
            default -> true;
        };
    }
}
