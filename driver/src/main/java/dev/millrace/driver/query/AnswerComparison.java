package dev.millrace.driver.query;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.property.Latitude;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares the engine's answer to a query with H2's. Values are equal if SQL takes them for equal; scales are compared apart. */
final class AnswerComparison {
    /** The last digits of a floating-point aggregate depend on the order of the rows. */
    private static final double TOLERANCE = 1e-9;

    private final Latitude latitude;
    private final boolean fixesScales;
    private final List<SortColumn> columns;
    private final Reservation memory;
    private final Workers workers;

    AnswerComparison(
            Latitude latitude, boolean fixesScales, List<SortColumn> columns, Reservation memory, Workers workers) {
        this.fixesScales = fixesScales;
        this.latitude = latitude;
        this.columns = columns;
        this.memory = memory;
        this.workers = workers;
    }

    /** In what way the two cannot both be right, in words that show no value. */
    Optional<String> difference(RowSet ours, RowSet theirs) {
        if (!latitude.certainties().isEmpty() && ours.size() != theirs.size()) {
            return Optional.of(ours.size() + " rows instead of " + theirs.size());
        }
        return latitude.certainties().stream()
                .map(certainty -> difference(certainty, ours, theirs))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<String> difference(Latitude.Certainty certainty, RowSet ours, RowSet theirs) {
        List<SortColumn> keys = Lists.map(certainty.sortColumns(), columns::get);
        for (int row = 0; row < ours.size(); row++) {
            if (!agree(keys, ours, row, theirs, row)) {
                return Optional.of("another sort key in row " + (row + 1));
            }
        }
        List<SortColumn> fixed = Lists.map(certainty.columns(), columns::get);
        if (fixed.isEmpty()) {
            return Optional.empty();
        }
        int[] ourRows = fixedRows(certainty, ours, fixed, keys);
        int[] theirRows = fixedRows(certainty, theirs, fixed, keys);
        boolean same = ourRows.length == theirRows.length
                && IntStream.range(0, ourRows.length)
                        .allMatch(index -> agree(fixed, ours, ourRows[index], theirs, theirRows[index]));
        if (!same) {
            return Optional.of("other values");
        }
        boolean sameScales = !fixesScales
                || fixed.stream()
                        .filter(column -> column.kind() == TypeKind.NUMERIC)
                        .allMatch(column -> scales(ours.column(column.column()), ourRows)
                                .equals(scales(theirs.column(column.column()), theirRows)));
        return sameScales ? Optional.empty() : Optional.of("other decimal scales");
    }

    /** How often each occurs. Rows that differ only in scale are in no certain order. */
    private static Map<Integer, Integer> scales(Vector decimals, int[] rows) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int row : rows) {
            if (decimals.get(row) instanceof BigDecimal decimal) {
                counts.merge(decimal.scale(), 1, Integer::sum);
            }
        }
        return counts;
    }

    /** The rows that any right answer has, in an order that does not depend on the answer's own. */
    private int[] fixedRows(Latitude.Certainty certainty, RowSet rows, List<SortColumn> fixed, List<SortColumn> keys) {
        // Inexact columns go last, so that their last digits do not decide the order.
        List<SortColumn> order = Lists.concat(
                Lists.filter(fixed, column -> !column.kind().isBinaryFloat()),
                Lists.filter(fixed, column -> column.kind().isBinaryFloat()));
        boolean isCutOff = rows.size() >= certainty.mostRows();
        return Arrays.stream(new RowSorter(rows, order).sort(rows.size(), memory, workers))
                .filter(row -> !(certainty.skipsRows() && agree(keys, rows, row, rows, 0)))
                .filter(row -> !(isCutOff && agree(keys, rows, row, rows, rows.size() - 1)))
                .toArray();
    }

    private static boolean agree(List<SortColumn> columns, RowSet left, int leftRow, RowSet right, int rightRow) {
        for (SortColumn column : columns) {
            Vector first = left.column(column.column());
            Vector second = right.column(column.column());
            if (column.compare(first, leftRow, second, rightRow) != 0
                    && !areClose(first.get(leftRow), second.get(rightRow))) {
                return false;
            }
        }
        return true;
    }

    private static boolean areClose(@Nullable Object left, @Nullable Object right) {
        return left instanceof Double first
                && right instanceof Double second
                && Math.abs(first - second) <= TOLERANCE * Math.min(Math.abs(first), Math.abs(second));
    }
}
