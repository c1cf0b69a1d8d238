package dev.millrace.planner.property;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.property.AnswerGuarantees.Certainty;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * When two answers with equally many rows can both be right: their sort keys agree place by place, and they have the
 * same bag of rows, but for the ties that an offset or a limit cuts through. Mode {@code verify} and the benchmarks
 * differ only in their {@link Values}.
 *
 * @param <A> an answer
 */
public final class AnswerRule<A> {
    /** The last digits of a floating-point aggregate depend on the order of the rows. */
    public static final double TOLERANCE = 1e-9;

    private final Certainty certainty;
    private final Values<A> values;

    /** What makes two values equal. The left one is always of the expected answer. */
    public interface Values<A> {
        int rowCount(A answer);

        boolean agree(int column, A left, int leftRow, A right, int rightRow);

        /** Whether an ORDER BY takes them for equal. */
        default boolean tie(int column, A left, int leftRow, A right, int rightRow) {
            return agree(column, left, leftRow, right, rightRow);
        }

        /** Whether values of the column can agree without being equal. */
        boolean isInexact(int column);

        /** The positions of the rows, in an order of these columns that is the same for both answers. */
        int[] sort(A answer, List<Integer> columns);
    }

    /**
     * Two values that should agree.
     *
     * @param inSortKey whether they are sort keys at one place; else they are the first in which the bags differ
     */
    public record Mismatch(int column, int expectedRow, int actualRow, boolean inSortKey) {}

    public AnswerRule(Certainty certainty, Values<A> values) {
        this.certainty = certainty;
        this.values = values;
    }

    /** Whether two floating-point results may stand for the same number. */
    public static boolean areClose(double left, double right) {
        return Math.abs(left - right) <= TOLERANCE * Math.min(Math.abs(left), Math.abs(right));
    }

    public Optional<Mismatch> mismatch(A expected, A actual) {
        int count = values.rowCount(expected);
        for (int row = 0; row < count; row++) {
            for (int column : certainty.sortColumns()) {
                if (!values.tie(column, expected, row, actual, row)) {
                    return Optional.of(new Mismatch(column, row, row, true));
                }
            }
        }
        IntPredicate fixed = fixedPlaces(expected);
        if (IntStream.range(0, count)
                .filter(fixed)
                .allMatch(row -> mismatch(expected, row, actual, row).isEmpty())) {
            return Optional.empty();
        }
        int[] expectedRows = sorted(expected, fixed);
        int[] actualRows = sorted(actual, fixed);
        return IntStream.range(0, expectedRows.length)
                .mapToObj(index -> mismatch(expected, expectedRows[index], actual, actualRows[index]))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** The places of the rows that every right answer has. */
    public IntPredicate fixedPlaces(A expected) {
        int count = values.rowCount(expected);
        boolean isCutOff = count >= certainty.mostRows();
        return row -> !(certainty.skipsRows() && tie(expected, row, 0)) && !(isCutOff && tie(expected, row, count - 1));
    }

    private boolean tie(A answer, int row, int other) {
        return certainty.sortColumns().stream().allMatch(column -> values.tie(column, answer, row, answer, other));
    }

    private Optional<Mismatch> mismatch(A expected, int expectedRow, A actual, int actualRow) {
        for (int column : certainty.columns()) {
            if (!values.agree(column, expected, expectedRow, actual, actualRow)) {
                return Optional.of(new Mismatch(column, expectedRow, actualRow, false));
            }
        }
        return Optional.empty();
    }

    private int[] sorted(A answer, IntPredicate fixed) {
        // Inexact columns go last, so that their last digits do not decide the order.
        List<Integer> order = Lists.concat(
                Lists.filter(certainty.columns(), column -> !values.isInexact(column)),
                Lists.filter(certainty.columns(), values::isInexact));
        return Arrays.stream(values.sort(answer, order)).filter(fixed).toArray();
    }
}
