package dev.millrace.cli.database;

import dev.millrace.cli.console.Figures;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.Optional;

/** Explains a heap that is too small, beforehand where possible: a nearly full one crawls for minutes before it fails. */
public final class Heap {
    /** H2 catches an OutOfMemoryError, shuts the database down, and reports this state. */
    private static final String OUT_OF_MEMORY = "90108";

    private static final double GIGABYTE = 1 << 30;

    private Heap() {}

    /** Why this many bytes do not fit, as the end of a sentence about what needs them; empty if they do. */
    public static Optional<String> shortfall(double neededBytes) {
        if (neededBytes <= limit()) {
            return Optional.empty();
        }
        // Millrace's columns come on top, and take up to a quarter of the heap.
        long gigabytes = (long) Math.ceil(neededBytes * 4 / 3 / GIGABYTE);
        return Optional.of("needs about " + Figures.bytes(neededBytes) + " of heap, and this JVM has "
                + Figures.bytes(limit()) + ". If the machine has the memory, set JAVA_OPTS=-Xmx" + gigabytes + "g.");
    }

    public static boolean ranOut(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError
                    || (cause instanceof SQLException sql && OUT_OF_MEMORY.equals(sql.getSQLState()))) {
                return true;
            }
        }
        return false;
    }

    public static String exhaustedMessage() {
        return "The heap of " + Figures.bytes(limit())
                + " ran out. Set a larger -Xmx in JAVA_OPTS or, for a benchmark, choose a smaller --scale.";
    }

    /** What a full collection leaves, which takes seconds on a large heap. */
    public static long liveBytes() {
        // The serial collector leaves garbage in place, up to 5% of the heap, in three collections out of four.
        boolean serial = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .anyMatch(collector -> collector.getName().equals("MarkSweepCompact"));
        long least = Long.MAX_VALUE;
        for (int collection = 0; collection < (serial ? 4 : 1); collection++) {
            System.gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
        return least;
    }

    public static double limit() {
        return (double) Runtime.getRuntime().maxMemory();
    }
}
