package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * An equi-depth histogram: values of a column at evenly spaced ranks.
 *
 * @param bounds sorted; empty if nothing is known
 * @param repeats how often the most frequent values were drawn
 * @param draws how many values were drawn
 */
public record Histogram(List<Object> bounds, Map<Object, Long> repeats, int draws) {
    public static final Histogram UNKNOWN = new Histogram(List.of());

    private static final int BUCKETS = 64;
    private static final int FREQUENT_VALUES = 16;

    Histogram(List<Object> bounds) {
        this(bounds, Map.of(), 0);
    }

    /** From a sample of the non-null values. */
    public static Histogram of(List<Object> sample, TypeKind kind) {
        if (kind == TypeKind.OPAQUE || sample.isEmpty()) {
            return UNKNOWN;
        }
        List<Object> sorted = new ArrayList<>(sample);
        sorted.sort(ValueOrder.of(kind));
        List<Object> bounds = IntStream.range(0, BUCKETS)
                .mapToObj(bucket -> sorted.get((2 * bucket + 1) * sorted.size() / (2 * BUCKETS)))
                .toList();
        // Rows are sampled in pairs of neighbours, and a pair from one run of equal values is a single draw.
        List<Object> drawn = IntStream.range(0, sample.size())
                .filter(row -> row % 2 == 0 || !sample.get(row).equals(sample.get(row - 1)))
                .mapToObj(sample::get)
                .toList();
        return new Histogram(bounds, mostFrequent(drawn), drawn.size());
    }

    private static Map<Object, Long> mostFrequent(List<Object> values) {
        Map<Object, Long> counts = new LinkedHashMap<>();
        values.forEach(value -> counts.merge(value, 1L, Long::sum));
        Map<Object, Long> most = new LinkedHashMap<>();
        counts.entrySet().stream()
                .filter(entry -> entry.getValue() > 1)
                .sorted(Map.Entry.<Object, Long>comparingByValue().reversed())
                .limit(FREQUENT_VALUES)
                .forEach(entry -> most.put(entry.getKey(), entry.getValue()));
        return most;
    }

    /** The shares of the values that were drawn too often for chance, if the column has so many different ones. */
    Map<Object, Double> frequentValues(double domain) {
        double expected = draws / domain;
        // Four standard deviations, and a margin for small counts, whose tail is longer.
        double significant = expected + 4 * Math.sqrt(expected) + 3;
        Map<Object, Double> shares = new LinkedHashMap<>();
        repeats.forEach((value, count) -> {
            if ((double) count >= significant) {
                shares.put(value, (double) count / draws);
            }
        });
        return shares;
    }

    /** Nothing unless the value is among those that were drawn most often. */
    OptionalDouble shareOf(Object value) {
        Long count = repeats.get(value);
        return count == null ? OptionalDouble.empty() : OptionalDouble.of((double) count / draws);
    }

    /** The share of pairs of a value of this column and one of another for which a comparison holds. */
    OptionalDouble share(Operation comparison, Histogram other, TypeKind kind) {
        if (bounds.isEmpty() || other.bounds.isEmpty()) {
            return OptionalDouble.empty();
        }
        Comparator<Object> order = ValueOrder.of(kind);
        long passing = 0;
        for (Object own : bounds) {
            passing += other.bounds.stream()
                    .filter(value -> comparison.holdsFor(order.compare(own, value)))
                    .count();
        }
        // Values beyond the outermost bounds exist, so neither none nor all is certain.
        return OptionalDouble.of((passing + 0.5) / (bounds.size() * other.bounds.size() + 1.0));
    }
}
