package dev.millrace.bench.command;

import dev.millrace.cli.command.Converters;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.RunTimes;
import dev.millrace.cli.measure.SideBySide;
import java.util.List;
import picocli.CommandLine.Option;

/** How often and how long the queries of a benchmark run. */
class RunOptions {
    @Option(
            names = "--runs",
            paramLabel = "N",
            converter = Converters.Runs.class,
            description = "Timed warm runs of each query (default: ${DEFAULT-VALUE}).")
    int runs = 5;

    @Option(
            names = "--warm-ups",
            paramLabel = "N",
            converter = BenchConverters.WarmUps.class,
            description = "Untimed runs between the first and the warm ones (default: ${DEFAULT-VALUE}).")
    int warmUps = 3;

    @Option(
            names = "--settle",
            description = "Before the timed runs, wait until the JVM is idle and all cores are free.")
    boolean settles;

    @Option(
            names = "--threads",
            paramLabel = "N",
            converter = BenchConverters.Threads.class,
            description = "Threads that Millrace may use (default: all cores).")
    int threads = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--h2-cap",
            paramLabel = "SECONDS",
            converter = Converters.Seconds.class,
            description = "Stop a query in H2 after this long, and show its time as a lower bound; 0 for no cap"
                    + " (default: ${DEFAULT-VALUE}).")
    int h2CapSeconds = 30;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            converter = Converters.Seconds.class,
            description =
                    "Fail a query that takes longer through Millrace; 0 for no limit" + " (default: ${DEFAULT-VALUE}).")
    int timeoutSeconds = 600;

    SideBySide sideBySide(ScratchDatabase database) {
        return new SideBySide(database.h2(), database.millrace(), limits());
    }

    SideBySide.Limits limits() {
        return new SideBySide.Limits(warmUps, runs, h2CapSeconds, timeoutSeconds, settles);
    }

    /** How the figures are taken. */
    List<String> legend() {
        return List.of(
                "first: Millrace's first run, which precedes H2's, plans the query and loads columns not yet used.",
                "warm:  the median of Millrace's later runs (warm-ups: " + warmUps + ", runs: " + runs + ", threads: "
                        + threads + (settles ? ", in an idle JVM)." : ")."),
                "H2:    measured likewise, but after one warm run it stops once a query has had "
                        + RunTimes.REPEAT_SECONDS + " s (cap: " + (h2CapSeconds == 0 ? "none" : h2CapSeconds + " s")
                        + ").",
                "Times include fetching every cell. No run is answered from a result cache.");
    }
}
