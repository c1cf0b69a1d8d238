package dev.millrace.bench.report;

import dev.millrace.bench.tpch.StoreSize;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.Entrant;
import dev.millrace.cli.measure.Measurement;
import dev.millrace.cli.measure.SideBySide;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * All that one run found.
 *
 * @param environment lines about the versions and the machine
 * @param measurements of the queries that did not fail; not empty
 * @param failed the names of the others
 */
public record TpchReport(
        List<String> environment,
        Setup setup,
        List<Measurement> measurements,
        List<String> failed,
        Footprint footprint) {
    public static final String DISCLAIMER =
            "Derived from TPC-H; these figures are not comparable with published TPC results.";

    /** What was asked for. */
    public record Setup(double scale, boolean inMemory, int threads, SideBySide.Limits limits) {}

    /** The bytes by which the live heap grew while an in-memory H2 was filled. */
    public record H2Heap(long rows, long withIndexes) {}

    /**
     * The size of the data.
     *
     * @param h2 empty for a database in a file
     */
    public record Footprint(Optional<H2Heap> h2, StoreSize usedColumns, StoreSize allColumns) {}

    boolean has(Entrant entrant) {
        return measurements.get(0).has(entrant);
    }

    boolean any(Predicate<Measurement> test) {
        return measurements.stream().anyMatch(test);
    }

    double geomean(ToDoubleFunction<Measurement> figure) {
        return Averages.geometricMean(measurements, figure);
    }

    Measurement worstAgainstDuckDb() {
        return Collections.max(measurements, Comparator.comparingDouble(Measurement::shareOfDuckDb));
    }

    long lossesToDuckDb() {
        return measurements.stream()
                .filter(measurement -> measurement.shareOfDuckDb() > 1)
                .count();
    }
}
