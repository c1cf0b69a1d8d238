package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * An equi-depth histogram: values of a column at evenly spaced ranks.
 *
 * @param bounds sorted; empty if nothing is known
 */
public record Histogram(List<Object> bounds) {
    public static final Histogram UNKNOWN = new Histogram(List.of());

    private static final int BUCKETS = 64;

    /** From a sample of the non-null values. */
    public static Histogram of(List<Object> sample, TypeKind kind) {
        if (kind == TypeKind.OPAQUE || sample.isEmpty()) {
            return UNKNOWN;
        }
        List<Object> sorted = new ArrayList<>(sample);
        sorted.sort(ValueOrder.of(kind));
        return new Histogram(IntStream.range(0, BUCKETS)
                .mapToObj(bucket -> sorted.get((2 * bucket + 1) * sorted.size() / (2 * BUCKETS)))
                .toList());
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
