package dev.millrace.cli.measure;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;

/**
 * What one query did in H2, in Millrace and perhaps in DuckDB.
 *
 * @param h2Nanos the median, or the cap if H2 did not finish
 * @param h2Capped whether H2 did not finish; then its time is a lower bound, and all runs were compared with Millrace's
 *     first
 * @param firstNanos Millrace's first run, which plans the query and loads the columns that no earlier query has used
 * @param medians of the warm runs of those that took part, of which {@link Entrant#MILLRACE} is always one
 * @param routing of Millrace's last run
 * @param difference the first one found in any run
 */
public record Measurement(
        String query,
        double h2Nanos,
        boolean h2Capped,
        double firstNanos,
        Map<Entrant, Double> medians,
        int rowCount,
        Routing routing,
        Optional<String> difference) {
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
        return h2Nanos / warmNanos();
    }

    public double firstSpeedup() {
        return h2Nanos / firstNanos;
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
        if (!h2Capped) {
            return "same";
        }
        return has(Entrant.DUCKDB) ? "as DuckDB" : "unchecked";
    }
}
