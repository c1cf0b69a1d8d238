package dev.millrace.driver.query;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.property.AnswerGuarantees;
import dev.millrace.planner.property.AnswerRule;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Compares the engine's answer to a query with H2's. Values are equal if SQL takes them for equal; scales are compared apart. */
final class RowSetComparison implements AnswerRule.Values<RowSet> {
    private final AnswerGuarantees guarantees;
    private final boolean fixesScales;
    private final List<SortColumn> columns;
    private final Reservation memory;
    private final Workers workers;

    RowSetComparison(
            AnswerGuarantees guarantees,
            boolean fixesScales,
            List<SortColumn> columns,
            Reservation memory,
            Workers workers) {
        this.fixesScales = fixesScales;
        this.guarantees = guarantees;
        this.columns = columns;
        this.memory = memory;
        this.workers = workers;
    }

    /** In what way the two cannot both be right, in words that show no value. */
    Optional<String> difference(RowSet ours, RowSet theirs) {
        if (!guarantees.certainties().isEmpty() && ours.size() != theirs.size()) {
            return Optional.of(ours.size() + " rows instead of " + theirs.size());
        }
        return guarantees.certainties().stream()
                .map(certainty -> difference(certainty, ours, theirs))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<String> difference(AnswerGuarantees.Certainty certainty, RowSet ours, RowSet theirs) {
        AnswerRule<RowSet> rule = new AnswerRule<>(certainty, this);
        Optional<AnswerRule.Mismatch> mismatch = rule.mismatch(theirs, ours);
        if (mismatch.isPresent()) {
            return mismatch.map(
                    found -> found.inSortKey() ? "another sort key in row " + (found.actualRow() + 1) : "other values");
        }
        IntPredicate fixed = rule.fixedPlaces(theirs);
        boolean sameScales = !fixesScales
                || certainty.columns().stream()
                        .filter(column -> columns.get(column).kind() == TypeKind.NUMERIC)
                        .allMatch(column -> scales(ours, column, fixed).equals(scales(theirs, column, fixed)));
        return sameScales ? Optional.empty() : Optional.of("other decimal scales");
    }

    @Override
    public int rowCount(RowSet answer) {
        return answer.size();
    }

    @Override
    public boolean agree(int column, RowSet left, int leftRow, RowSet right, int rightRow) {
        Vector first = left.column(column);
        Vector second = right.column(column);
        return columns.get(column).compare(first, leftRow, second, rightRow) == 0
                || (first.get(leftRow) instanceof Double one
                        && second.get(rightRow) instanceof Double other
                        && AnswerRule.areClose(one, other));
    }

    @Override
    public boolean isInexact(int column) {
        return columns.get(column).kind().isBinaryFloat();
    }

    @Override
    public int[] sort(RowSet answer, List<Integer> order) {
        return new RowSorter(answer, Lists.map(order, columns::get)).sort(answer.size(), memory, workers);
    }

    /** How often each occurs. Rows that differ only in scale are in no certain order. */
    private static Map<Integer, Integer> scales(RowSet rows, int column, IntPredicate counted) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            if (counted.test(row) && rows.column(column).get(row) instanceof BigDecimal decimal) {
                counts.merge(decimal.scale(), 1, Integer::sum);
            }
        }
        return counts;
    }
}
