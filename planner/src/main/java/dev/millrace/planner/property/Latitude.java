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
import dev.millrace.planner.syntax.Token;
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
     * Derives it from the plan.
     *
     * @param query as bound
     * @param text tells the keys of its ORDER BY from those that only mimic H2's habits
     */
    public static Latitude of(QueryPlan query, List<Token> text) {
        Plan top = query.root();
        while (top instanceof WithNode || top instanceof ProjectNode) {
            top = top instanceof WithNode with ? with.body() : ((ProjectNode) top).input();
        }
        List<Plan> finalLimit = top instanceof LimitNode ? List.of(top) : List.of();
        Plan limited = top instanceof LimitNode limit ? limit.input() : top;
        List<Symbol> keys = sortKeys(limited, writtenSortKeys(text));
        List<Integer> columns = keys.stream()
                .map(query.columns()::indexOf)
                .takeWhile(column -> column >= 0)
                .toList();
        if (Plans.contains(query.root(), node -> choosesByRowOrder(node) && !finalLimit.contains(node))) {
            return new Latitude(Rows.OPEN, columns);
        }
        boolean cutsTies = top instanceof LimitNode && !RowIdentity.isGivenBy(keys, limited);
        return new Latitude(cutsTies ? Rows.FIXED_BETWEEN_TIES : Rows.FIXED, columns);
    }

    /** How many keys the outermost ORDER BY has. */
    private static int writtenSortKeys(List<Token> statement) {
        int depth = 0;
        int keys = 0;
        for (Token token : statement) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && keys > 0 && token.is("LIMIT")) {
                break;
            }
            if (depth == 0 && (token.is("ORDER") || (keys > 0 && token.is(",")))) {
                keys++;
            }
        }
        return keys;
    }

    private static List<Symbol> sortKeys(Plan plan, int most) {
        return plan instanceof SortNode sort
                ? SortKey.symbols(
                        sort.keys().subList(0, Math.min(most, sort.keys().size())))
                : List.of();
    }

    private static boolean choosesByRowOrder(Plan node) {
        if (node instanceof LimitNode limit) {
            return !RowIdentity.isGivenBy(sortKeys(limit.input(), 1), limit.input());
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
