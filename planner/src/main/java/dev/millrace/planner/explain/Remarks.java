package dev.millrace.planner.explain;

import dev.millrace.planner.optimize.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The sentences that the text and the picture of a report share. */
final class Remarks {
    private Remarks() {}

    /** The route, its reason, the costs, and the totals of a run. */
    static List<String> heading(Report report) {
        Report.Verdict verdict = report.verdict();
        List<String> lines = new ArrayList<>(List.of(
                "Route: " + verdict.route().label(),
                "Reason: " + verdict.reason().text()));
        verdict.reason().code().remedy().ifPresent(remedy -> lines.add("Remedy: " + remedy));
        verdict.overruns().forEach(overrun -> lines.add("Deadline: " + overrun));
        verdict.warnings().forEach(warning -> lines.add("Warning: " + warning));
        verdict.originalCost().ifPresent(original -> lines.add("Estimated time: " + costs(verdict, original)));
        if (report.analysis() != null) {
            lines.addAll(totals(report.analysis()));
        }
        return lines;
    }

    /** What is said below an operator. */
    static List<String> about(OperatorView operator) {
        List<String> remarks = new ArrayList<>(sql(operator.label()));
        OperatorView.Outcome outcome = operator.outcome();
        if (outcome == null) {
            return remarks;
        }
        Actual actual = outcome.actual();
        outcome.misestimate()
                .ifPresent(ratio -> remarks.add("misestimated: "
                        + (ratio > 1
                                ? Figures.count(ratio) + " times as many rows"
                                : Figures.count(1 / ratio) + " times fewer rows")));
        if (actual.scan() != null) {
            remarks.addAll(scan(actual.scan()));
            if (actual.scan().segments() == 0 && actual.rows() > 0) {
                remarks.add("read from H2 in pieces, because memory is too short to store it");
            }
        }
        if (actual.lookUps() > 0) {
            remarks.add("keys looked up: " + Figures.count((double) actual.lookUps()));
        }
        actual.callsOfH2()
                .forEach((function, calls) ->
                        remarks.add("row by row in H2: " + function + ", calls: " + Figures.count((double) calls)));
        if (actual.runs() > 1) {
            remarks.add("ran " + Figures.count((double) actual.runs()) + " times");
        }
        return remarks;
    }

    static List<String> sql(OperatorView.Label label) {
        if (label.sql() == null) {
            return List.of();
        }
        StringJoiner values = new StringJoiner(", ", "with ", "");
        for (int index = 0; index < label.parameters().size(); index++) {
            values.add("?" + (index + 1) + " = " + label.parameters().get(index));
        }
        return label.parameters().isEmpty() ? List.of(label.sql()) : List.of(label.sql(), values.toString());
    }

    static String title(RewriteStep step) {
        return step.rewriter() + (step.rules().isEmpty() ? "" : " (" + String.join(", ", step.rules()) + ")");
    }

    private static String costs(Report.Verdict verdict, double original) {
        String inH2 = Figures.duration(original) + " for the original in H2";
        if (verdict.cost().isEmpty()) {
            return inH2;
        }
        String plan = Figures.duration(verdict.cost().getAsDouble());
        return verdict.route() == Route.H2
                ? inH2 + ", " + plan + " for Millrace's best plan"
                : plan + " for this plan, " + inH2;
    }

    private static List<String> totals(Report.Analysis analysis) {
        Report.PlanningTimes planning = analysis.planning();
        String time = "Actual time: " + Figures.duration((double) analysis.totalNanos())
                + " (parsing " + Figures.duration((double) planning.parsingNanos())
                + ", rewriting " + Figures.duration((double) planning.rewritingNanos())
                + ", Cascades " + Figures.duration((double) planning.cascadesNanos())
                + ", loading " + Figures.duration((double) analysis.loadingNanos())
                + ", execution " + Figures.duration((double) analysis.executionNanos()) + ")";
        if (analysis.rows().isEmpty()) {
            return List.of(time);
        }
        Report.Memory memory = analysis.memory();
        String held = memory == null
                ? ""
                : ", " + Figures.bytes(memory.peakBytes()) + " of memory at most, "
                        + (memory.spilledBytes() == 0 ? "nothing" : Figures.bytes(memory.spilledBytes())) + " spilled";
        return List.of(time, "Result: " + Figures.rows((double) analysis.rows().getAsLong()) + held);
    }

    /** Checking that the stored columns are current takes microseconds, which is not worth a remark. */
    private static List<String> scan(Actual.Scan scan) {
        List<String> parts = new ArrayList<>();
        if (scan.loadingNanos() >= 1_000_000) {
            parts.add("loading took " + Figures.duration((double) scan.loadingNanos()));
        }
        if (scan.skippedSegments() > 0) {
            parts.add("skipped " + Figures.count((double) scan.skippedSegments()) + " of "
                    + Figures.count((double) scan.segments()) + " segments");
        }
        if (scan.dynamicallyRemovedRows() > 0) {
            parts.add("dynamic filters removed " + Figures.rows((double) scan.dynamicallyRemovedRows()));
        }
        if (scan.rowsSkippedByIndex() > 0) {
            parts.add("a key index spared reading " + Figures.rows((double) scan.rowsSkippedByIndex()));
        }
        return parts.isEmpty() ? List.of() : List.of(String.join(", ", parts));
    }
}
