package dev.millrace.cli.measure;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;

/**
 * What one query did in H2, in Millrace and perhaps in DuckDB.
 *
 * @param h2First H2's first run
 * @param h2Warm the median of its later runs
 * @param firstNanos Millrace's first run, which plans the query and loads the columns that no earlier query has used
 * @param medians of the warm runs of those that took part, of which {@link Entrant#MILLRACE} is always one
 * @param routing of Millrace's last run
 * @param difference the first one found in any run
 */
public record Measurement(
        String query,
        Time h2First,
        Time h2Warm,
        double firstNanos,
        Map<Entrant, Double> medians,
        int rowCount,
        Routing routing,
        Optional<String> difference) {
    public double h2FirstNanos() {
        return h2First.nanos();
    }

    public double h2WarmNanos() {
        return h2Warm.nanos();
    }

    public boolean isH2FirstCapped() {
        return h2First.capped();
    }

    public boolean isH2WarmCapped() {
        return h2Warm.capped();
    }

    /** If H2 finished no run, all were compared with Millrace's first. */
    public boolean hasAnswerOfH2() {
        return !h2First.capped() || !h2Warm.capped();
    }

    public boolean has(Entrant entrant) {
        return medians.containsKey(entrant);
    }

    public double nanos(Entrant entrant) {
        return requireNonNull(medians.get(entrant), entrant::title);
    }

    public double warmNanos() {
        return nanos(Entrant.MILLRACE);
    }

    public double speedup() {
        return h2Warm.nanos() / warmNanos();
    }

    public double firstSpeedup() {
        return h2First.nanos() / firstNanos;
    }

    /** Below 1 where Millrace is the faster. */
    public double shareOfDuckDb() {
        return warmNanos() / nanos(Entrant.DUCKDB);
    }

    public double shareOfDuckDbOnOneThread() {
        return nanos(Entrant.MILLRACE_ON_ONE_THREAD) / nanos(Entrant.DUCKDB_ON_ONE_THREAD);
    }

    /** How many times as fast all threads are as one. */
    public double scaling() {
        return nanos(Entrant.MILLRACE_ON_ONE_THREAD) / warmNanos();
    }

    public double duckDbScaling() {
        return nanos(Entrant.DUCKDB_ON_ONE_THREAD) / nanos(Entrant.DUCKDB);
    }

    /** In a word or two, what is known of the answer. */
    public String verdict() {
        if (difference.isPresent()) {
            return "DIFFERS";
        }
        if (hasAnswerOfH2()) {
            return "same";
        }
        return has(Entrant.DUCKDB) ? "as DuckDB" : "unchecked";
    }
}
