package dev.millrace.cli.measure;

import java.util.Optional;

/**
 * What one query did in H2 and in Millrace.
 *
 * @param h2Nanos the median, or the cap if H2 did not finish
 * @param h2Capped whether H2 did not finish; then its time is a lower bound, and Millrace's runs were compared only
 *     with each other
 * @param firstNanos Millrace's first run, which plans the query and loads the columns that no earlier query has used
 * @param warmNanos the median of Millrace's later runs
 * @param routing of Millrace's last run
 * @param difference the first one found in any of Millrace's runs
 */
public record Measurement(
        double h2Nanos,
        boolean h2Capped,
        double firstNanos,
        double warmNanos,
        int rowCount,
        Routing routing,
        Optional<String> difference) {
    public double speedup() {
        return h2Nanos / warmNanos;
    }
}
