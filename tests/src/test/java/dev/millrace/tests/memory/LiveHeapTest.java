package dev.millrace.tests.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.expression.Lists;
import dev.millrace.tests.harness.ChildJvm;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The heap that Millrace really holds, measured in a JVM of its own where a collection leaves only what is strongly reachable. */
class LiveHeapTest {
    /** Running queries get half of the free heap, so they cannot exhaust it while they stay within this factor. */
    private static final int FACTOR = 2;
    /** Classes that are loaded late, and H2's own caches. */
    private static final int SLACK_BYTES = 1 << 20;

    private static final int MAX_GROWTH_BYTES = 512 << 10;
    private static final long SEED = Long.getLong("stress.seed", 1);
    private static final int ROUNDS = Integer.getInteger("stress.largeQueries", 1);
    private static final int EXECUTIONS = Integer.getInteger("stress.executions", 1000);

    private record Sample(String kind, long live, long reserved) {
        static Sample of(String line) {
            String[] words = line.split(" ", -1);
            return new Sample(words[1], Long.parseLong(words[2]), Long.parseLong(words[3]));
        }
    }

    @Test
    void largeQueriesHoldAtMostTwiceWhatTheyHaveReserved() throws Exception {
        List<Sample> samples = fork(LiveHeapWorkload.class, "512m", SEED, ROUNDS)
                .filter(line -> line.startsWith("sample "))
                .map(Sample::of)
                .toList();
        assertTrue(
                samples.stream().anyMatch(sample -> sample.live() > 3 * SLACK_BYTES),
                () -> "nothing was large: " + samples);
        assertEquals(
                List.of(),
                Lists.filter(samples, sample -> sample.live() > FACTOR * sample.reserved() + SLACK_BYTES),
                "seed " + SEED);
    }

    @Test
    void heapDoesNotGrowOverManyExecutions() throws Exception {
        List<Long> live = fork(SoakWorkload.class, "48m", EXECUTIONS)
                .filter(line -> line.startsWith("live "))
                .map(line -> Long.valueOf(line.substring("live ".length())))
                .toList();
        assertEquals(SoakWorkload.STAGES, live.size());
        assertTrue(Collections.max(live) - live.get(0) < MAX_GROWTH_BYTES, live::toString);
    }

    /** The lines of a program that must succeed. */
    private static Stream<String> fork(Class<?> main, String heap, Number... arguments) throws Exception {
        Process process = ChildJvm.start(
                main,
                List.of(
                        "-Xmx" + heap,
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:SoftRefLRUPolicyMSPerMB=0",
                        "-XX:MarkSweepDeadRatio=0"),
                Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertEquals(0, process.waitFor(), output);
            return output.lines();
        } finally {
            process.destroyForcibly();
        }
    }
}
