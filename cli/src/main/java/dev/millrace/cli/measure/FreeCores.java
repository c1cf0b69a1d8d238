package dev.millrace.cli.measure;

import java.time.Duration;
import java.util.stream.IntStream;

/** Waits for a moment at which all cores are to be had. The host of a virtual machine can withhold one for minutes. */
final class FreeCores {
    /** A few milliseconds of arithmetic, which leaves the caches as they are. */
    private static final int STEPS = 4_000_000;

    private static final double MOST_SLOWDOWN = 1.15;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    /** Keeps the compiler from dropping the arithmetic. */
    @SuppressWarnings("UnusedVariable")
    private static volatile long outcome;

    private FreeCores() {}

    /** Returns once a loop takes hardly longer on all cores at once than on one. */
    static void await() {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        int cores = Runtime.getRuntime().availableProcessors();
        boolean free;
        do {
            long alone = nanosOn(1);
            free = nanosOn(cores) <= MOST_SLOWDOWN * (double) alone;
        } while (!free && System.nanoTime() - deadline < 0);
    }

    private static long nanosOn(int threads) {
        long start = System.nanoTime();
        IntStream.range(0, threads).parallel().forEach(FreeCores::compute);
        return System.nanoTime() - start;
    }

    private static void compute(int seed) {
        long value = seed;
        for (int step = 0; step < STEPS; step++) {
            value = value * value + step;
        }
        outcome = value;
    }
}
