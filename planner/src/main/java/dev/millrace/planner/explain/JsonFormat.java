package dev.millrace.planner.explain;

import dev.millrace.planner.expression.Lists;

/** A report as JSON. Programs rely on the members that docs/explain.md lists. */
final class JsonFormat {
    private JsonFormat() {}

    static String render(Report report) {
        Report.Verdict verdict = report.verdict();
        JsonObject costs =
                new JsonObject().putTime("original", verdict.originalCost()).putTime("plan", verdict.cost());
        return new JsonObject()
                .put("route", verdict.route().label())
                .put("reason", verdict.reason().text())
                .put("reasonCode", verdict.reason().code().name())
                .put("remedy", verdict.reason().code().remedy().orElse(null))
                .put("overruns", verdict.overruns().isEmpty() ? null : verdict.overruns())
                .put("warnings", verdict.warnings())
                .put("estimatedMs", verdict.originalCost().isPresent() ? costs : null)
                .put("analysis", report.analysis() == null ? null : analysis(report.analysis()))
                .put("plan", report.plan() == null ? null : operator(report.plan()))
                .put("h2Plan", report.h2Plan())
                .put("sql", report.sql())
                .put("rewrites", report.rewrites().isEmpty() ? null : Lists.map(report.rewrites(), JsonFormat::step))
                .put("memo", report.memo().isEmpty() ? null : Lists.map(report.memo(), JsonFormat::group))
                .toString();
    }

    private static JsonObject analysis(Report.Analysis analysis) {
        JsonObject json = new JsonObject();
        analysis.rows().ifPresent(rows -> json.put("rows", rows));
        json.putTime("parsingMs", (double) analysis.planning().parsingNanos())
                .putTime("rewritingMs", (double) analysis.planning().rewritingNanos())
                .putTime("cascadesMs", (double) analysis.planning().cascadesNanos())
                .putTime("loadingMs", (double) analysis.loadingNanos())
                .putTime("executionMs", (double) analysis.executionNanos())
                .putTime("totalMs", (double) analysis.totalNanos());
        return analysis.memory() == null ? json : withMemory(json, analysis.memory());
    }

    private static JsonObject operator(OperatorView operator) {
        JsonObject json = withLabel(new JsonObject().put("id", operator.id()), operator.label())
                .put("location", operator.location())
                .put("role", operator.role())
                .put("parallel", operator.parallel() ? true : null);
        operator.estimatedRows().ifPresent(rows -> json.put("estimatedRows", Math.rint(rows)));
        return json.put("changed", operator.changed() ? true : null)
                .put("actual", operator.outcome() == null ? null : outcome(operator.outcome()))
                .put("inputs", Lists.map(operator.inputs(), JsonFormat::operator));
    }

    private static JsonObject outcome(OperatorView.Outcome outcome) {
        Actual actual = outcome.actual();
        JsonObject json = new JsonObject().put("runs", actual.runs());
        if (actual.runs() == 0) {
            return json;
        }
        withMemory(json.put("rows", actual.rows()).putTime("timeMs", (double) actual.nanos()), actual.memory());
        if (actual.scan() != null) {
            json.putTime("loadingMs", (double) actual.scan().loadingNanos())
                    .put("segments", actual.scan().segments())
                    .put("segmentsSkipped", actual.scan().skippedSegments())
                    .put("rowsRemovedByDynamicFilters", actual.scan().dynamicallyRemovedRows())
                    .put(
                            "rowsSkippedByIndex",
                            actual.scan().rowsSkippedByIndex() == 0
                                    ? null
                                    : actual.scan().rowsSkippedByIndex());
        }
        outcome.misestimate().ifPresent(ratio -> json.put("misestimate", ratio));
        if (!actual.callsOfH2().isEmpty()) {
            json.put(
                    "rowByRow",
                    actual.callsOfH2().entrySet().stream()
                            .map(calls -> new JsonObject()
                                    .put("function", calls.getKey())
                                    .put("calls", calls.getValue()))
                            .toList());
        }
        return json.put("lookUps", actual.lookUps() == 0 ? null : actual.lookUps())
                .put("hot", outcome.isHot());
    }

    private static JsonObject step(RewriteStep step) {
        return new JsonObject()
                .put("rewriter", step.rewriter())
                .put("description", step.description())
                .put("rules", step.rules())
                .put("diff", Lists.map(step.diff(), PlanDiff.Line::toString))
                .put("plan", operator(step.plan()));
    }

    private static JsonObject group(GroupView group) {
        return new JsonObject()
                .put("id", group.id())
                .put("estimatedRows", Math.rint(group.estimatedRows()))
                .put("columns", group.columns())
                .put("tables", group.tables())
                .put("alternatives", Lists.map(group.alternatives(), JsonFormat::option));
    }

    private static JsonObject option(GroupView.Option option) {
        return withLabel(new JsonObject(), option.label())
                .put("location", option.location())
                .put("inputs", option.inputs())
                .put("rule", option.madeBy())
                .putTime("ownMs", option.ownCost())
                .putTime("totalMs", option.totalCost())
                .put("wins", option.wins())
                .put("chosen", option.chosen());
    }

    private static JsonObject withLabel(JsonObject json, OperatorView.Label label) {
        return json.put("operator", label.operator())
                .put("detail", label.detail())
                .put("sql", label.sql())
                .put("parameters", label.sql() == null ? null : label.parameters());
    }

    private static JsonObject withMemory(JsonObject json, Report.Memory memory) {
        return json.put("peakBytes", memory.peakBytes()).put("spilledBytes", memory.spilledBytes());
    }
}
