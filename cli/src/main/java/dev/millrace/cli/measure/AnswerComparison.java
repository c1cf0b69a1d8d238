package dev.millrace.cli.measure;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares answers with no tolerance: metadata, values, Java classes, decimal scales and order. Only rows that tie in
 * the sort columns may change places. A tie that a LIMIT cuts through can be reported although both answers are right;
 * excusing it would leave the last rows of every limited query unchecked.
 */
public final class AnswerComparison {
    private AnswerComparison() {}

    /** A value that equals another only if an application could not tell them apart. */
    private record Cell(@Nullable Class<?> type, @Nullable Object value) {
        static Cell of(@Nullable Object value) {
            if (value == null) {
                return new Cell(null, null);
            }
            return new Cell(
                    value.getClass(),
                    value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value);
        }

        @Override
        public String toString() {
            if (type == null) {
                return "NULL";
            }
            String scale = value instanceof BigDecimal decimal ? ", scale " + decimal.scale() : "";
            return value + " (" + type.getSimpleName() + scale + ")";
        }
    }

    /** Describes the first difference, if there is one. */
    public static Optional<String> difference(Answer expected, Answer actual, List<String> sortColumns) {
        if (!expected.columns().equals(actual.columns())) {
            return Optional.of("expected the columns " + expected.columns() + " but got " + actual.columns());
        }
        int count = expected.rows().size();
        if (actual.rows().size() != count) {
            return Optional.of(
                    "expected " + count + " rows but got " + actual.rows().size());
        }
        List<Integer> keys = expected.indexesOf(sortColumns);
        List<List<Cell>> wanted = cells(expected);
        List<List<Cell>> found = cells(actual);
        int start = 0;
        while (start < count) {
            int end = endOfTie(wanted, start, keys);
            Optional<String> difference =
                    compareTie(wanted.subList(start, end), found.subList(start, end), start, expected.columns());
            if (difference.isPresent()) {
                return difference;
            }
            start = end;
        }
        return Optional.empty();
    }

    private static List<List<Cell>> cells(Answer answer) {
        return answer.rows().stream()
                .map(row -> row.stream().map(Cell::of).toList())
                .toList();
    }

    private static int endOfTie(List<List<Cell>> rows, int start, List<Integer> keys) {
        int end = start + 1;
        while (end < rows.size() && ties(rows.get(start), rows.get(end), keys)) {
            end++;
        }
        return end;
    }

    private static boolean ties(List<Cell> left, List<Cell> right, List<Integer> keys) {
        return keys.stream().allMatch(key -> sortsEqual(left.get(key), right.get(key)));
    }

    private static boolean sortsEqual(Cell left, Cell right) {
        return (left.value() instanceof BigDecimal first && right.value() instanceof BigDecimal second)
                ? first.compareTo(second) == 0
                : left.equals(right);
    }

    /** Compares two equally long lists as bags of rows. */
    private static Optional<String> compareTie(
            List<List<Cell>> wanted, List<List<Cell>> found, int offset, List<Answer.Column> columns) {
        List<Integer> unexpected = unmatched(found, wanted);
        if (unexpected.isEmpty()) {
            return Optional.empty();
        }
        List<Cell> extra = found.get(unexpected.get(0));
        List<Cell> missing = wanted.get(unmatched(wanted, found).get(0));
        int column = 0;
        while (extra.get(column).equals(missing.get(column))) {
            column++;
        }
        return Optional.of("row " + (offset + unexpected.get(0) + 1) + ", column "
                + columns.get(column).label() + ": expected " + missing.get(column) + " but got " + extra.get(column));
    }

    /** The indexes of the rows that are left when each of the others has cancelled one equal to it. */
    private static List<Integer> unmatched(List<List<Cell>> rows, List<List<Cell>> others) {
        Map<List<Cell>, Integer> available = new HashMap<>();
        others.forEach(row -> available.merge(row, 1, Integer::sum));
        List<Integer> left = new ArrayList<>();
        for (int index = 0; index < rows.size(); index++) {
            if (available.merge(rows.get(index), -1, Integer::sum) < 0) {
                left.add(index);
            }
        }
        return left;
    }
}
