package dev.millrace.planner.explain;

import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.type.Reason;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * All that one EXPLAIN says, in no particular format. docs/explain.md describes the parts.
 *
 * @param plan null if the query could not be bound
 * @param h2Plan on route H2, the text of H2's own EXPLAIN
 * @param sql the one statement that a server is sent
 */
public record Report(
        Verdict verdict,
        @Nullable OperatorView plan,
        @Nullable String h2Plan,
        @Nullable String sql,
        @Nullable Analysis analysis,
        List<RewriteStep> rewrites,
        List<GroupView> memo) {
    /**
     * Where the query runs, and why.
     *
     * @param overruns for ANALYZE, a sentence on each attempt that was given up at its deadline
     * @param originalCost the estimated nanoseconds of the original text in H2
     * @param cost those of Millrace's cheapest plan
     */
    public record Verdict(
            Route route,
            Reason reason,
            List<String> overruns,
            List<String> warnings,
            OptionalDouble originalCost,
            OptionalDouble cost) {}

    /** Where the time before a run went. Parsing includes H2's prepare and binding, and Cascades all estimating. */
    public record PlanningTimes(long parsingNanos, long rewritingNanos, long cascadesNanos) {
        public static final PlanningTimes NONE = new PlanningTimes(0, 0, 0);
    }

    /** The totals of one run. Its execution time excludes loading. */
    public record Analysis(
            OptionalLong rows,
            PlanningTimes planning,
            long loadingNanos,
            long executionNanos,
            @Nullable Memory memory) {
        long totalNanos() {
            return planning.parsingNanos()
                    + planning.rewritingNanos()
                    + planning.cascadesNanos()
                    + loadingNanos
                    + executionNanos;
        }
    }

    /** What the engine's operators held and wrote in all. */
    public record Memory(long peakBytes, long spilledBytes) {}
}
