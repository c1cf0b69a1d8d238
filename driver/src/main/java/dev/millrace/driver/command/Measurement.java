package dev.millrace.driver.command;

import dev.millrace.driver.query.Answer;
import dev.millrace.driver.query.Candidate;
import dev.millrace.executor.profile.OperatorProfile;
import dev.millrace.executor.profile.OperatorProfile.Figure;
import dev.millrace.executor.profile.Profile;
import dev.millrace.planner.explain.Actual;
import dev.millrace.planner.explain.Report;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.syntax.SqlText;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** One run of a plan in the engine, for EXPLAIN ANALYZE. */
public record Measurement(Profile profile, long rows, long nanos) {
    /** Runs the plan, and drops its rows. */
    static Measurement of(Candidate plan, long deadline) {
        Profile profile = new Profile();
        long start = System.nanoTime();
        Answer answer = plan.runner().run(deadline, profile);
        answer.rows().discard();
        return new Measurement(profile, answer.rowCount(), System.nanoTime() - start);
    }

    public Report.Analysis totals(Report.PlanningTimes planning) {
        long loading = Math.min(nanos, profile.total(Figure.LOADING_NANOS));
        return new Report.Analysis(
                OptionalLong.of(rows),
                planning,
                loading,
                nanos - loading,
                new Report.Memory(profile.peakBytes(), profile.total(Figure.SPILLED_BYTES)));
    }

    /** Only what the user could find out by running the query with a stopwatch. */
    public Report.Analysis outwardTotals(Report.PlanningTimes planning) {
        return new Report.Analysis(OptionalLong.of(rows), planning, 0, nanos, null);
    }

    public Actual of(Plan node) {
        return profile.find(node)
                .map(figures -> new Actual(
                        figures.get(Figure.RUNS),
                        figures.get(Figure.ROWS),
                        figures.get(Figure.NANOS),
                        new Report.Memory(figures.get(Figure.PEAK_BYTES), figures.get(Figure.SPILLED_BYTES)),
                        figures.get(Figure.LOOK_UPS),
                        callsOfH2(figures),
                        figures.get(Figure.EARLY_STOPS) > 0,
                        node instanceof ScanNode ? scan(figures) : null))
                .orElse(Actual.NEVER_RAN);
    }

    private static Map<String, Long> callsOfH2(OperatorProfile figures) {
        Map<String, Long> calls = new TreeMap<>();
        figures.callsOfH2()
                .forEach((function, count) -> calls.merge(SqlText.withoutValues(function), count, Long::sum));
        return calls;
    }

    private static Actual.Scan scan(OperatorProfile figures) {
        return new Actual.Scan(
                figures.get(Figure.LOADING_NANOS),
                figures.get(Figure.SEGMENTS),
                figures.get(Figure.SKIPPED_SEGMENTS),
                figures.get(Figure.DYNAMICALLY_SKIPPED_SEGMENTS),
                figures.get(Figure.DYNAMICALLY_REMOVED_ROWS),
                figures.get(Figure.ROWS_SKIPPED_BY_INDEX));
    }
}
