package dev.millrace.cli.compare;

import dev.millrace.cli.compare.Outcome.Times;
import dev.millrace.cli.compare.TimePair.Rating;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The conclusion from all outcomes, in sentences for the terminal and the report alike. */
public record Summary(List<Outcome> outcomes) {
    /** Those that Millrace finished. */
    public List<Times> finished() {
        return outcomes.stream()
                .flatMap(outcome -> outcome.times().stream())
                .filter(times -> !times.warm().millrace().capped())
                .toList();
    }

    public boolean hasProblem() {
        return outcomes.stream().anyMatch(outcome -> outcome.verdict().kind().isProblem());
    }

    /** Such as "4 same, 1 skipped". */
    public String answers() {
        Map<Verdict.Kind, Long> counts = outcomes.stream()
                .collect(Collectors.groupingBy(
                        outcome -> outcome.verdict().kind(), TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().label())
                .collect(Collectors.joining(", "));
    }

    /** The sums and the geometric mean of the finished queries; empty if there are none. */
    public Optional<Totals> totals() {
        List<Times> finished = finished();
        if (finished.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Totals(
                finished.size(),
                total(finished.stream().map(Times::first).toList()),
                total(finished.stream().map(Times::warm).toList())));
    }

    /** Why some queries have no ratio, if that is so. */
    public List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        if (finished().stream().anyMatch(times -> times.first().rating() == Rating.NONE)) {
            remarks.add("First runs that were both in H2 have no speed-up: the earlier one warms H2 up for the later.");
        }
        if (finished().stream().anyMatch(times -> times.warm().rating() == Rating.ADDED_TIME)) {
            remarks.add(
                    "A query that stays in H2 and takes under 1 ms shows the added time, and is left out of the mean: in a JVM that has just started, a ratio would mislead.");
        }
        return remarks;
    }

    /** Over the queries that Millrace finished. */
    public record Totals(int queries, Total first, Total warm) {}

    /**
     * Over the runs of one kind.
     *
     * @param rated how many queries the geometric mean is over
     */
    public record Total(TimePair sums, int rated, String meanSpeedup) {}

    private static Total total(List<TimePair> pairs) {
        List<TimePair> rated =
                pairs.stream().filter(pair -> pair.rating() == Rating.RATIO).toList();
        TimePair sums = combine(
                pairs,
                times -> times.stream().mapToDouble(Time::nanos).sum(),
                rated.isEmpty() ? pairs.get(0).rating() : Rating.RATIO);
        String mean = rated.isEmpty()
                ? "-"
                : combine(rated, times -> Averages.geometricMean(times, Time::nanos), Rating.RATIO)
                        .speedup();
        return new Total(sums, rated.size(), mean);
    }

    private static TimePair combine(List<TimePair> pairs, ToDoubleFunction<List<Time>> nanos, Rating rating) {
        Function<List<Time>, Time> side =
                times -> new Time(nanos.applyAsDouble(times), times.stream().anyMatch(Time::capped));
        return new TimePair(
                side.apply(pairs.stream().map(TimePair::h2).toList()),
                side.apply(pairs.stream().map(TimePair::millrace).toList()),
                rating);
    }
}
