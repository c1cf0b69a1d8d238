package dev.millrace.bench.command;

import static dev.millrace.bench.Benchmarks.run;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.bench.app.Applications;
import dev.millrace.cli.Invocation;
import dev.millrace.cli.command.FaultyDriver;
import dev.millrace.cli.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Too briefly for the figures to mean anything. */
class AppCommandTest {
    @Test
    void everyQueryHasTheAnswerOfH2AndNoFileIsLeft(@TempDir Path directory) throws IOException {
        Invocation bench = app("--directory=" + directory).assertExit(0);

        for (Workload workload : Applications.all()) {
            int count = workload.queries().size();
            bench.assertLine(count + " of " + count + " answers are the same.*");
            bench.assertLine(workload.name() + ": \\d+ of " + count + " accelerated; against H2, .*");
        }
        try (Stream<Path> left = Files.list(directory)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    void anAnswerThatIsWrongOnlyForLaterValuesIsNoticed() throws Exception {
        // The first run's value is 800.
        FaultyDriver.during(
                        "advertiser <> 0 AND width >= ?",
                        "advertiser <> 0 AND width >= 800 + 0 * ?",
                        () -> app("--only=count-filtered"))
                .assertExit(1)
                .assertLine("count-filtered differs: warm run 1 of Millrace: .*");
    }

    @Test
    void firstRunsAreTimedInNewJvms() {
        run("bench", "app", "--scale=0.002", "--first", "--only=^visits/.*(count-filtered|contains)")
                .assertExit(0)
                .assertLine("count-filtered .* same")
                .assertLine("visits: run once, against H2 .*");
    }

    /** No build fetches DuckDB: run this with -Dduckdb.jar=/absolute/path. */
    @Test
    @EnabledIfSystemProperty(named = "duckdb.jar", matches = ".+")
    void duckDbHasTheSameAnswers() {
        app("--duckdb-jar=" + System.getProperty("duckdb.jar"))
                .assertExit(0)
                .assertLine("all: .* DuckDB's time, at worst .*");
    }

    private static Invocation app(String option) {
        return run("bench", "app", "--scale=0.002", "--runs=1", "--warm-ups=0", option);
    }
}
