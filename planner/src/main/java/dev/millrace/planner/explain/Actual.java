package dev.millrace.planner.explain;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one operator did, over all its runs.
 *
 * @param nanos its share of the elapsed time, without its inputs
 * @param callsOfH2 how often H2's evaluator computed each function, as no kernel did
 * @param stoppedEarly whether a limit had enough rows, so that it may have had more
 * @param scan null for other operators
 */
public record Actual(
        long runs,
        long rows,
        long nanos,
        Report.Memory memory,
        long lookUps,
        Map<String, Long> callsOfH2,
        boolean stoppedEarly,
        @Nullable Scan scan) {
    /** An operator below a satisfied limit, beside an empty join input, or in a kept result that was still valid. */
    public static final Actual NEVER_RAN = new Actual(0, 0, 0, new Report.Memory(0, 0), 0, Map.of(), false, null);

    /** With the time of an operator that is not shown by itself. */
    Actual plusNanos(long more) {
        return new Actual(runs, rows, nanos + more, memory, lookUps, callsOfH2, stoppedEarly, scan);
    }

    /**
     * What a scan loaded and what it left out.
     *
     * @param dynamicallySkippedSegments those of the skipped ones that only a dynamic filter rules out
     */
    public record Scan(
            long loadingNanos,
            long segments,
            long skippedSegments,
            long dynamicallySkippedSegments,
            long dynamicallyRemovedRows,
            long rowsSkippedByIndex) {}
}
