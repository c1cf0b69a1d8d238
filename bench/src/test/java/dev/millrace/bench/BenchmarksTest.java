package dev.millrace.bench;

import static dev.millrace.bench.Benchmarks.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.millrace.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchmarksTest {
    @Test
    void benchmarkRunsEveryQueryWithTheAnswerOfH2(@TempDir Path directory) throws IOException {
        Path json = directory.resolve("tpch.json");
        Path svg = directory.resolve("tpch.svg");

        Invocation bench = run(
                "bench",
                "tpch",
                "--scale=0.001",
                "--runs=1",
                "--warm-ups=0",
                "--threads=2",
                "--json=" + json,
                "--svg=" + svg);

        assertEquals(0, bench.exitCode(), bench.toString());
        assertEquals(22, queries(bench).size());
        bench.assertLine("22 of 22 answers are the same.*");
        bench.assertLine("q1 .* 4 +\\w+ +same");
        bench.assertLine("geomean .* ms .* ms .* ms .*x");
        bench.assertLine("Millrace .*, H2 2\\..*");
        bench.assertLine(".*not comparable with published TPC results.*");
        bench.assertLine(" +scaling: +2 threads are .*x as fast as one");
        bench.assertLine(" +store, in full: .* 61 of 61 columns, .* of H2's rows");
        JsonObject figures = JsonParser.parseString(Files.readString(json)).getAsJsonObject();
        assertEquals(22, figures.getAsJsonArray("queries").size());
        JsonObject size = figures.getAsJsonObject("size");
        assertTrue(size.get("usedBytes").getAsLong() < size.get("allBytes").getAsLong(), size::toString);
        assertTrue(Files.readString(svg).contains(">q22<"));
    }

    /** No build fetches DuckDB: run this with -Dduckdb.jar=/absolute/path. */
    @Test
    @EnabledIfSystemProperty(named = "duckdb.jar", matches = ".+")
    void duckDbHasTheSameRowsAndAnswers() {
        String jar = "--duckdb-jar=" + System.getProperty("duckdb.jar");

        run("bench", "tpch", "--scale=0.001", "--runs=1", "--warm-ups=0", "--threads=2", jar)
                .assertExit(0)
                .assertLine("22 of 22 answers agree with DuckDB's.*")
                .assertLine(" +against DuckDB: .* its time .* on one thread.*");
    }

    @Test
    void estimatesBenchmarkSumsUpEachWorkload() {
        Invocation bench = run("bench", "estimates", "--scale", "0.002").assertExit(0);

        for (String workload : List.of("shop", "forum")) {
            bench.assertLine(workload + " +Join +[0-9]+( +[0-9,]+\\.[0-9]{2}){3}");
        }
    }

    @Test
    void planningBenchmarkPlansEveryShape() {
        Invocation bench = run("bench", "planning", "--tables", "5,20", "--runs", "7");

        assertEquals(0, bench.exitCode(), bench.toString());
        for (String shape : List.of("chain", "star", "cycle", "clique")) {
            bench.assertLine(" +5 +" + shape + " .* ms .* ms .* ms +(engine|hybrid)");
            bench.assertLine(" +20 +" + shape + " .* ms +(engine|hybrid) +20 ms: .*");
        }
        bench.assertLine(" +with a new parameter: [0-9.]+ ms, .*");
        bench.assertLine(" +with a new literal: [0-9.]+ ms, .*");
    }

    @Test
    void benchmarkRunsASubsetInAFileAndCleansUp(@TempDir Path temporary) throws IOException {
        Path directory = Files.createDirectory(temporary.resolve("with space"));

        Invocation bench = run(
                "bench",
                "tpch",
                "--scale=0.001",
                "--runs=2",
                "--threads=1",
                "--queries=Q15,1,15",
                "--file=" + directory);

        assertEquals(0, bench.exitCode(), bench.toString());
        assertEquals(List.of("q15", "q1"), queries(bench));
        bench.assertLine(".*into a temporary file");
        bench.assertLine(".*runs: 2, threads: 1.*");
        bench.assertLine(" +H2's heap: +measured only without --file");
        assertFalse(bench.out().contains("scaling"), bench.out());
        try (Stream<Path> left = Files.list(directory)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            bench tpch --scale 0          | '0' is not a number from 0.001
            bench tpch --scale -1         | '-1' is not a number from 0.001
            bench tpch --scale big        | 'big' is not a number from 0.001
            bench tpch --scale NaN        | 'NaN' is not a number from 0.001
            bench tpch --scale 1e999      | '1e999' is not a number from 0.001
            bench tpch --scale 100000     | JAVA_OPTS=-Xmx
            bench tpch --queries 1,q23    | 'q23' is not a TPC-H query
            bench tpch --queries ,        | names no query
            bench tpch --runs 0           | '0' is not a whole number from 1
            bench tpch --threads 0        | '0' is not a whole number from 1
            bench tpch --h2-cap -5        | '-5' is not a whole number from 0
            bench tpch --file no/such/dir | is not a writable directory
            bench tpch --warm-ups -1      | '-1' is not a whole number from 0
            bench tpch --duckdb           | use --duckdb-jar
            bench tpch --duckdb-jar no.jar  | 'no.jar' is not a file
            bench tpch --duckdb-jar pom.xml | has no DuckDB driver
            bench tpch --svg pom.xml      | only an .svg file is overwritten
            bench tpch --json no/a.json   | in a directory that exists
            bench planning --tables 20,1  | '1' is not a whole number from 5
            bench planning --tables ,     | names no size
            bench tpcx                    | tpch
            bench                         | Missing required subcommand
            bench app --only zzz          | matches no query
            bench app --scale 0           | '0' is not a number from 0.001
            bench app --directory no/dir  | is not a writable directory
            bench functions --only (      | is not a regular expression
            bench functions --only zzz    | matches no case
            bench functions --rows 5      | '5' is not a whole number from 100
            """)
    void badInputIsRefusedBeforeAnyWork(String arguments, String message) {
        Invocation outcome = run(arguments.split(" "));

        assertEquals(2, outcome.exitCode());
        assertTrue(outcome.err().contains(message), outcome.err());
        assertFalse(outcome.err().contains("Exception"), outcome.err());
        assertEquals("", outcome.out());
    }

    private static List<String> queries(Invocation bench) {
        return bench.out()
                .lines()
                .filter(line -> line.matches("q\\d+ .*"))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList();
    }
}
