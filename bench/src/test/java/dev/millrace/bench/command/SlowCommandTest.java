package dev.millrace.bench.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.bench.slow.SlowShape;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SlowCommandTest {
    private final StringWriter output = new StringWriter();

    @ParameterizedTest
    @ValueSource(strings = {"--runs=1", "--tcp"})
    void timesAShapeAndComparesItsAnswer(String option) {
        assertEquals(
                0, run(option, "--queries=left-join-ranked-subquery", "--h2-cap=0", "--warm-ups=0"), output::toString);
        assertTrue(
                output.toString().lines().anyMatch(line -> line.matches("left-join.* 600 +engine +same *")),
                output::toString);
        assertEquals(option.equals("--tcp"), output.toString().contains("TCP server"));
    }

    @Test
    void anUnknownShapeIsRefusedWithTheKnownOnes() {
        assertEquals(2, run("--queries=../nothing"));
        assertTrue(output.toString().contains("limit-over-view"), output::toString);
    }

    @Test
    void everyScriptEndsInAQuery() {
        for (String name : SlowShape.NAMES) {
            assertTrue(SlowShape.named(name).query().sql().strip().matches("(?s)(SELECT|WITH) [^;]*"), name);
        }
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return new CommandLine(new SlowCommand()).setOut(writer).setErr(writer).execute(arguments);
    }
}
