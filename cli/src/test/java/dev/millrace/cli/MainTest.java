package dev.millrace.cli;

import static dev.millrace.cli.Invocation.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Model.CommandSpec;

class MainTest {
    @Test
    void demoShowsRoutesAnswersAndAPlan() {
        Invocation demo = run("demo", "--scale", "0.02");

        assertEquals(0, demo.exitCode(), demo.toString());
        demo.assertLine(" +purchase +8,000 rows");
        demo.assertLine("mail-domains .* 29 +\\w+ +same");
        demo.assertLine("purchase-by-key .* 1 +h2 +same");
        demo.assertLine("7 of 7 answers are the same.*");
        demo.assertLine("(?i) .*purchase.*");
        assertEquals("", demo.err());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            demo --scale 0                | '0' is not a number from 0.001
            demo --scale 100              | JAVA_OPTS=-Xmx
            """)
    void badInputIsRefusedBeforeAnyWork(String arguments, String message) {
        Invocation outcome = run(arguments.split(" "));

        assertEquals(2, outcome.exitCode());
        assertTrue(outcome.err().contains(message), outcome.err());
        assertFalse(outcome.err().contains("Exception"), outcome.err());
        assertEquals("", outcome.out());
    }

    @Test
    void runningOutOfHeapIsExplained() {
        List<Callable<Integer>> commands = List.of(
                () -> {
                    throw new OutOfMemoryError("Java heap space");
                },
                () -> {
                    throw new SQLException("Out of memory.", "90108");
                });
        for (Callable<Integer> command : commands) {
            Invocation outcome =
                    run(Main.commandLine().addSubcommand("fail", CommandSpec.wrapWithoutInspection(command)), "fail");

            assertEquals(1, outcome.exitCode());
            assertEquals(1, outcome.err().lines().count(), outcome.err());
            assertTrue(outcome.err().contains("smaller --scale"), outcome.err());
        }
    }
}
