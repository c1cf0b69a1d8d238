package dev.millrace.cli.measure;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** Averages of lists that are not empty. */
public final class Averages {
    private Averages() {}

    public static double median(List<Long> values) {
        double[] sorted =
                values.stream().mapToDouble(Long::doubleValue).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static <T> double geometricMean(List<T> items, ToDoubleFunction<T> value) {
        return Math.exp(
                items.stream().mapToDouble(value).map(Math::log).average().orElseThrow());
    }
}
