package dev.millrace.bench.command;

import static dev.millrace.bench.Benchmarks.run;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.bench.functions.FunctionCase;
import dev.millrace.cli.Invocation;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Too briefly for the figures to mean anything. */
class FunctionsCommandTest {
    @Test
    void everyCaseHasTheAnswerOfH2AndTheSlowestComesFirst() {
        Invocation bench = run("bench", "functions", "--rows=100", "--runs=1", "--warm-ups=0")
                .assertExit(0);

        List<Double> times = bench.out()
                .lines()
                .filter(line -> line.matches(" *[\\d.,]+ +- +- +\\w+ +same +\\w+: .*"))
                .map(line -> Double.valueOf(line.substring(0, line.indexOf('-')).replace(",", "")))
                .toList();
        assertEquals(FunctionCase.all().size(), times.size(), bench.out());
        assertEquals(times.stream().sorted(Comparator.reverseOrder()).toList(), times);
    }

    @Test
    void aPatternSelectsCasesInAnyCase() {
        Invocation names =
                run("bench", "functions", "--list", "--only=: TOKEN$").assertExit(0);

        assertEquals(
                List.of("group: token", "join: token", "sort: token"),
                names.out().lines().toList());
    }

    /** No build fetches DuckDB: run this with -Dduckdb.jar=/absolute/path. */
    @Test
    @EnabledIfSystemProperty(named = "duckdb.jar", matches = ".+")
    void duckDbTakesEveryCase() {
        String jar = "--duckdb-jar=" + System.getProperty("duckdb.jar");

        run("bench", "functions", "--rows=100", "--runs=1", "--warm-ups=0", jar)
                .assertExit(0)
                .assertLine("Millrace's time over DuckDB's: .* of "
                        + FunctionCase.all().size() + " cases.");
    }
}
