package dev.millrace.cli.measure;

import dev.millrace.planner.property.AnswerGuarantees.Certainty;
import dev.millrace.planner.property.AnswerRule;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares answers that were read through JDBC, by the {@link AnswerRule}. A tie that a LIMIT cuts through can be
 * reported although both answers are right; excusing it would leave the last rows of every limited query unchecked.
 */
public final class AnswerComparison implements AnswerRule.Values<Answer> {
    private final Answer actual;
    private final boolean byValue;

    private AnswerComparison(Answer actual, boolean byValue) {
        this.actual = actual;
        this.byValue = byValue;
    }

    /** The first difference that an application could see: in metadata, values, Java classes, decimal scales or order. */
    public static Optional<String> difference(Answer expected, Answer actual, List<String> sortColumns) {
        return expected.columns().equals(actual.columns())
                ? new AnswerComparison(actual, false).differenceFrom(expected, sortColumns)
                : Optional.of("expected the columns " + expected.columns() + " but got " + actual.columns());
    }

    /**
     * The first difference from a peer, whose types are its own. Integers and decimals must be equal in value. Where the
     * peer has a double, as DuckDB has for AVG and division, nine digits must agree, or all that the decimal has.
     */
    public static Optional<String> differenceInValue(Answer expected, Answer peer, List<String> sortColumns) {
        int width = expected.columns().size();
        return width == peer.columns().size()
                ? new AnswerComparison(peer, true).differenceFrom(expected, sortColumns)
                : Optional.of("expected " + width + " columns but got "
                        + peer.columns().size());
    }

    @Override
    public int rowCount(Answer answer) {
        return answer.rows().size();
    }

    @Override
    public boolean agree(int column, Answer left, int leftRow, Answer right, int rightRow) {
        Object first = cell(left, leftRow, column);
        Object second = cell(right, rightRow, column);
        if (Objects.deepEquals(first, second)) {
            return first == null || second == null || byValue || first.getClass() == second.getClass();
        }
        return byValue && (compare(first, second) == 0 || isRounded(first, second));
    }

    @Override
    public boolean tie(int column, Answer left, int leftRow, Answer right, int rightRow) {
        return agree(column, left, leftRow, right, rightRow)
                || compare(cell(left, leftRow, column), cell(right, rightRow, column)) == 0;
    }

    @Override
    public boolean isInexact(int column) {
        return byValue && actual.rows().stream().anyMatch(row -> row.get(column) instanceof Double);
    }

    @Override
    public int[] sort(Answer answer, List<Integer> columns) {
        return IntStream.range(0, rowCount(answer))
                .boxed()
                .sorted((left, right) -> compareRows(answer, left, right, columns))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private int compareRows(Answer answer, int left, int right, List<Integer> columns) {
        for (int column : columns) {
            Object first = cell(answer, left, column);
            Object second = cell(answer, right, column);
            int order = compare(first, second);
            if (order == 0 && !byValue && first instanceof BigDecimal one && second instanceof BigDecimal other) {
                order = Integer.compare(one.scale(), other.scale());
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private Optional<String> differenceFrom(Answer expected, List<String> sortColumns) {
        if (rowCount(expected) != rowCount(actual)) {
            return Optional.of("expected " + rowCount(expected) + " rows but got " + rowCount(actual));
        }
        Certainty allRows = new Certainty(
                expected.indexesOf(Query.TOTAL_ORDER), expected.indexesOf(sortColumns), false, Long.MAX_VALUE);
        return new AnswerRule<>(allRows, this)
                .mismatch(expected, actual)
                .map(found -> "row " + (found.actualRow() + 1) + ", column "
                        + expected.columns().get(found.column()).label() + ": expected "
                        + describe(cell(expected, found.expectedRow(), found.column())) + " but got "
                        + describe(cell(actual, found.actualRow(), found.column())));
    }

    private static @Nullable Object cell(Answer answer, int row, int column) {
        return answer.rows().get(row).get(column);
    }

    /** Numbers by value and all else by text, as a java.sql.Date and a LocalDate have the same. */
    private static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null);
        }
        if (!(left instanceof Number first && right instanceof Number second)) {
            return text(left).compareTo(text(right));
        }
        return Double.isFinite(first.doubleValue()) && Double.isFinite(second.doubleValue())
                ? new BigDecimal(first.toString()).compareTo(new BigDecimal(second.toString()))
                : Double.compare(first.doubleValue(), second.doubleValue());
    }

    private static boolean isRounded(@Nullable Object expected, @Nullable Object peer) {
        if (!(expected instanceof Number number && peer instanceof Double approximate)) {
            return false;
        }
        double rounding = expected instanceof BigDecimal decimal ? decimal.ulp().doubleValue() / 2 : 0;
        double nearest =
                Math.max(number.doubleValue() - rounding, Math.min(number.doubleValue() + rounding, approximate));
        return AnswerRule.areClose(nearest, approximate);
    }

    private static String text(Object value) {
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
    }

    private static String describe(@Nullable Object value) {
        String scale = value instanceof BigDecimal decimal ? ", scale " + decimal.scale() : "";
        return value == null ? "NULL" : text(value) + " (" + value.getClass().getSimpleName() + scale + ")";
    }
}
