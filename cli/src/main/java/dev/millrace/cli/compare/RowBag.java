package dev.millrace.cli.compare;

import static dev.millrace.planner.property.AnswerRule.TOLERANCE;
import static dev.millrace.planner.property.AnswerRule.areClose;

import dev.millrace.cli.measure.Answer;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that wait for an equal one, while those of a query without its limit stream past. Values are equal if SQL takes
 * them for equal, as in mode {@code verify}.
 */
final class RowBag {
    /** Stands in for a floating-point value among the exact ones. */
    private static final Object INEXACT = new Object();

    private final List<Answer.Column> columns;
    /** By their exact values, and then by the magnitude of the others, so that no search is linear. */
    private final Map<List<@Nullable Object>, NavigableMap<Double, Deque<Entry>>> waiting = new HashMap<>();

    private int added;
    private int size;

    private record Entry(int index, List<Double> inexact) {}

    /** A row may be longer than the columns. */
    RowBag(List<Answer.Column> columns) {
        this.columns = columns;
    }

    void add(List<@Nullable Object> row) {
        List<Double> inexact = inexact(row);
        waiting.computeIfAbsent(exact(row), key -> new TreeMap<>())
                .computeIfAbsent(magnitude(inexact), key -> new ArrayDeque<>(1))
                .add(new Entry(added++, inexact));
        size++;
    }

    /** Takes out one row that equals this one, and tells whether there was any. */
    boolean remove(List<@Nullable Object> row) {
        NavigableMap<Double, Deque<Entry>> candidates = waiting.get(exact(row));
        if (candidates == null) {
            return false;
        }
        List<Double> inexact = inexact(row);
        double magnitude = magnitude(inexact);
        Iterator<Deque<Entry>> groups = candidates
                .subMap(magnitude * (1 - 2 * TOLERANCE), true, magnitude * (1 + 2 * TOLERANCE), true)
                .values()
                .iterator();
        while (groups.hasNext()) {
            Deque<Entry> group = groups.next();
            if (removeClose(group, inexact)) {
                if (group.isEmpty()) {
                    groups.remove();
                }
                size--;
                return true;
            }
        }
        return false;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** The place, in the order of adding, of the first row that is left. */
    OptionalInt firstLeft() {
        return waiting.values().stream()
                .flatMap(groups -> groups.values().stream())
                .flatMap(Deque::stream)
                .mapToInt(Entry::index)
                .min();
    }

    private static boolean removeClose(Deque<Entry> group, List<Double> values) {
        for (Iterator<Entry> entries = group.iterator(); entries.hasNext(); ) {
            List<Double> others = entries.next().inexact();
            if (IntStream.range(0, values.size()).allMatch(index -> areClose(values.get(index), others.get(index)))) {
                entries.remove();
                return true;
            }
        }
        return false;
    }

    private List<@Nullable Object> exact(List<@Nullable Object> row) {
        List<@Nullable Object> exact = new ArrayList<>(row.size());
        for (int index = 0; index < row.size(); index++) {
            Object cell = row.get(index);
            if (cell instanceof Double number && Double.isFinite(number)) {
                exact.add(INEXACT);
            } else if (cell instanceof BigDecimal decimal) {
                exact.add(decimal.stripTrailingZeros());
            } else if (cell instanceof OffsetDateTime time) {
                exact.add(time.toInstant());
            } else if (cell instanceof String text && columns.get(index).type().equals("VARCHAR_IGNORECASE")) {
                exact.add(text.toUpperCase(Locale.ROOT));
            } else {
                exact.add(cell);
            }
        }
        return exact;
    }

    private static List<Double> inexact(List<@Nullable Object> row) {
        List<Double> inexact = new ArrayList<>(0);
        for (Object cell : row) {
            if (cell instanceof Double number && Double.isFinite(number)) {
                inexact.add(number);
            }
        }
        return inexact;
    }

    private static double magnitude(List<Double> values) {
        return values.stream().mapToDouble(Math::abs).max().orElse(0);
    }
}
