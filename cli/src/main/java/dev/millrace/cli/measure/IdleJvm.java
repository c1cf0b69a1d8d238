package dev.millrace.cli.measure;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Waits for the JVM's background work. Marking a heap of several GB can keep a core busy for ten seconds. */
final class IdleJvm {
    private static final Duration STEP = Duration.ofMillis(40);
    /** Processor time is counted in ticks of up to 16 ms, so one tick in a step proves nothing. */
    private static final Duration MOST_WORK_WHEN_IDLE = Duration.ofMillis(16);

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private IdleJvm() {}

    static void await() {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        Duration work;
        do {
            Duration before = processorTime();
            LockSupport.parkNanos(STEP.toNanos());
            work = processorTime().minus(before);
        } while (work.compareTo(MOST_WORK_WHEN_IDLE) > 0 && System.nanoTime() - deadline < 0);
    }

    private static Duration processorTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }
}
