package dev.millrace.planner.property;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.WithNode;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How far two right answers to a query may differ, because SQL leaves a choice to the order of rows. It errs towards
 * more guarantees.
 *
 * @param certainties what all right answers share; if there is any, they also have the same number of rows
 */
public record AnswerGuarantees(int width, List<Certainty> certainties) {
    /**
     * All right answers have the same bag of rows, if only some columns are looked at.
     *
     * @param sortColumns those that the ORDER BY starts with, whose sequence of values is fixed too
     * @param skipsRows whether rows that equal the first in the sort columns may be others, because of an offset
     * @param mostRows if there are so many, those that equal the last in the sort columns may be others
     */
    public record Certainty(List<Integer> columns, List<Integer> sortColumns, boolean skipsRows, long mostRows) {
        boolean coversAllRows() {
            return !skipsRows && mostRows == LimitNode.ALL;
        }
    }

    /** Derives it from the query as bound. */
    public static AnswerGuarantees of(QueryPlan query) {
        Plan top = query.root();
        while (top instanceof WithNode || top instanceof ProjectNode) {
            top = top instanceof WithNode with ? with.body() : ((ProjectNode) top).input();
        }
        Plan sorted = top instanceof LimitNode limit ? limit.input() : top;
        List<Certainty> certainties = certainties(query, query.root(), sorted, false, LimitNode.ALL);
        AnswerGuarantees withLimit = new AnswerGuarantees(query.columns().size(), certainties);
        if (!(top instanceof LimitNode limit) || certainties.isEmpty() || withLimit.fixesRows()) {
            return withLimit;
        }
        // Only the ties that the final limit cuts through are left to choice.
        Plan unlimited = Plans.transformUp(query.root(), node -> node.equals(limit) ? sorted : node);
        return new AnswerGuarantees(
                withLimit.width(),
                Lists.concat(certainties, certainties(query, unlimited, sorted, limit.offset() > 0, limit.count())));
    }

    /** Whether a bound query has a row limit and may be one page of several, whose rows depend on the plan. */
    public static boolean hasOpenPages(QueryPlan query) {
        return Plans.contains(query.root(), Plans::isLimit) && !of(query).fixesRows();
    }

    /** Whether all right answers have the same rows. */
    public boolean fixesRows() {
        return certainties.stream()
                .anyMatch(certainty ->
                        certainty.coversAllRows() && certainty.columns().size() == width);
    }

    private static List<Certainty> certainties(
            QueryPlan query, Plan root, Plan sorted, boolean skipsRows, long mostRows) {
        OpenChoices choices = new OpenChoices();
        List<Symbol> result = query.columns();
        return Lists.map(
                choices.openColumns(root),
                open -> new Certainty(
                        IntStream.range(0, result.size())
                                .filter(column -> !open.contains(result.get(column)))
                                .boxed()
                                .toList(),
                        choices.fixedSortKeys(sorted, open).stream()
                                .map(result::indexOf)
                                .takeWhile(column -> column >= 0)
                                .toList(),
                        skipsRows,
                        mostRows));
    }
}
