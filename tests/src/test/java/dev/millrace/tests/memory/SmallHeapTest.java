package dev.millrace.tests.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.memory.FillingWorkload.Access;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * H2 answers an OutOfMemoryError by closing the database, which wipes one that is in memory. So what only just fits
 * with plain H2 must also fit after a report has warmed the column store.
 */
class SmallHeapTest {
    /** The parser and the driver's classes take about 6 MB for good. The store takes twice that. */
    private static final int SLACK_BYTES = 8 << 20;

    private static int blocksThatJustFit;
    private static long reportOfH2;

    private record Run(int exitCode, String output) {
        List<Long> figures(String label) {
            return output.lines()
                    .filter(line -> line.matches(label + " \\d+"))
                    .map(line -> Long.valueOf(line.substring(label.length() + 1)))
                    .toList();
        }

        String messages() {
            return output.replaceAll("blocks \\d+\\R", "");
        }

        void assertRanOutOfMemory() {
            assertNotEquals(0, exitCode);
            assertTrue(output.contains("OutOfMemoryError"), messages());
        }
    }

    @BeforeAll
    static void fillTheHeapWithPlainH2() throws Exception {
        Run plain = fork(Access.PLAIN, Integer.MAX_VALUE);
        plain.assertRanOutOfMemory();
        blocksThatJustFit = plain.figures("blocks").size() - SLACK_BYTES / FillingWorkload.BLOCK_BYTES;
        reportOfH2 = plain.figures("report").get(0);
    }

    @Test
    void workloadSurvivesWithAWarmStore() throws Exception {
        Run run = fork(Access.MILLRACE, blocksThatJustFit);
        assertEquals(0, run.exitCode(), run.messages());
        assertTrue(run.figures("store").get(0) > SLACK_BYTES, run.messages());
        assertEquals(List.of(reportOfH2, reportOfH2), run.figures("report"));
    }

    /** Shows that the heap is tight enough for the other test to mean something. */
    @Test
    void workloadFailsIfTheStoreCannotBeCollected() throws Exception {
        Run run = fork(Access.MILLRACE_WITH_PINNED_COLUMNS, blocksThatJustFit);
        run.assertRanOutOfMemory();
        assertTrue(run.figures("blocks").size() > blocksThatJustFit / 2, run.messages());
    }

    /** The JVM ends at the first OutOfMemoryError, so not even one that Millrace catches can pass. */
    @Test
    void longValuesLargerThanTheHeapAreStreamedAndSpilled(@TempDir Path directory) throws Exception {
        // H2's soft cache of strings would fill half of so small a heap, and the time would go to collecting it.
        Run run = fork(
                "40m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dh2.objectCache=false",
                LongTextWorkload.class.getName(),
                directory.toString());

        long rows = LongTextWorkload.ROWS;
        assertEquals(0, run.exitCode(), run.messages());
        assertEquals(List.of(1L, rows), run.figures("engine"), run.messages());
    }

    private static Run fork(Access access, int blocks) throws Exception {
        return fork("112m", FillingWorkload.class.getName(), access.name(), Integer.toString(blocks));
    }

    private static Run fork(String heap, String... arguments) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms" + heap,
                        "-Xmx" + heap,
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1")
                .redirectErrorStream(true);
        builder.command().addAll(List.of(arguments));
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process = builder.start();
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Run(process.waitFor(), output);
        } finally {
            process.destroyForcibly();
        }
    }
}
