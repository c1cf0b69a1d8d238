package dev.millrace.bench.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.bench.load.FastStatement;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** The benchmarks {@code mixed} and {@code overhead}, too briefly for their figures to mean anything. */
class LoadCommandsTest {
    private final StringWriter output = new StringWriter();

    @Test
    void mixedShowsBothRatiosAndChecksTheAnswers() {
        assertEquals(0, run(new MixedCommand(), "--rows=20000", "--spell=10"), output::toString);
        assertEquals(4, lines("(totals by region|top ten customers) +Millrace .* [\\d.,]+x +\\S+ +(met|MISSED)"));
        assertEquals(4, lines("(reports|look-ups) +[\\d.,]+ +[\\d.,]+ +[\\d.,]+x +(met|MISSED)"));
        assertEquals(4, lines("(totals by region|baskets by size) +(none|50 ms) .* [\\d.,]+x +\\S+ +(met|MISSED)"));
        assertEquals(2, lines("The writer made [1-9].* are H2's\\."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--rows=5", "--rows=2000000000", "--rows=many", "--spell=0", "--only=some"})
    void mixedRefusesBadInput(String option) {
        assertEquals(2, run(new MixedCommand(), option));
        assertTrue(output.toString().contains(option.substring(0, option.indexOf('='))), output::toString);
    }

    @Test
    void overheadComparesEveryKindOfStatement() {
        assertEquals(0, run(new OverheadCommand(), "--rounds=1"), output::toString);
        assertEquals(FastStatement.values().length, lines(".* us .* us +[\\d.,]+x +same"));
        assertEquals(1, lines("Millrace's time over H2's: geomean [\\d.,]+x, worst [\\d.,]+x\\."));
    }

    private long lines(String pattern) {
        return output.toString().lines().filter(line -> line.matches(pattern)).count();
    }

    private int run(Object command, String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return new CommandLine(command).setOut(writer).setErr(writer).execute(arguments);
    }
}
