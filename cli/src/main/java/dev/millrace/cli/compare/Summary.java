package dev.millrace.cli.compare;

import dev.millrace.cli.compare.Outcome.Times;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.measure.Averages;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The conclusion from all outcomes, in sentences for the terminal and the report alike. */
public record Summary(List<Outcome> outcomes) {
    /** Those that Millrace finished. */
    public List<Times> finished() {
        return outcomes.stream()
                .flatMap(outcome -> outcome.times().stream())
                .filter(times -> !times.warm().capped())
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
        boolean capped = finished.stream().anyMatch(times -> times.h2().capped());
        Outcome.Time h2 = new Outcome.Time(sum(finished, Times::h2), capped);
        Outcome.Time warm = new Outcome.Time(sum(finished, Times::warm), false);
        List<Times> rated =
                finished.stream().filter(times -> !times.isTooQuickForARatio()).toList();
        String bound = capped ? ">" : "";
        return Optional.of(new Totals(
                finished.size(),
                h2,
                new Outcome.Time(sum(finished, Times::first), false),
                warm,
                rated.isEmpty() ? warm.excessOver(h2) : bound + Figures.ratio(h2.nanos() / warm.nanos()),
                rated.size(),
                rated.isEmpty() ? "-" : bound + Figures.ratio(Averages.geometricMean(rated, Times::speedup))));
    }

    /** Why some queries have no ratio, if that is so. */
    public Optional<String> remarkOnQuickQueries() {
        return finished().stream().anyMatch(Times::isTooQuickForARatio)
                ? Optional.of(
                        "A query that stays in H2 and takes under 1 ms shows the added time, and is left out of the mean: in a JVM that has just started, a ratio would mislead.")
                : Optional.empty();
    }

    /**
     * Over the queries that Millrace finished.
     *
     * @param rated how many of them the mean is over
     */
    public record Totals(
            int queries,
            Outcome.Time h2,
            Outcome.Time first,
            Outcome.Time warm,
            String speedup,
            int rated,
            String meanSpeedup) {}

    private static double sum(List<Times> all, Function<Times, Outcome.Time> part) {
        return all.stream().map(part).mapToDouble(Outcome.Time::nanos).sum();
    }
}
