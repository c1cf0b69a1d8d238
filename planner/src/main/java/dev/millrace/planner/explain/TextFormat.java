package dev.millrace.planner.explain;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.optimize.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A report as plain ASCII layout. The figures stand left of the tree, so that long conditions cannot misalign them. */
final class TextFormat {
    /** A diff shows this many unchanged lines around a change. */
    private static final int CONTEXT_LINES = 3;

    private static final int MAX_ALTERNATIVES = 8;

    private final StringBuilder text = new StringBuilder();

    /** @param cell empty where there is nothing to say */
    private record Column(String heading, Function<OperatorView, String> cell) {}

    /** A line of the tree. Only an operator's first line has figures. */
    private record Row(@Nullable OperatorView operator, String text) {}

    private TextFormat() {}

    static String render(Report report) {
        TextFormat format = new TextFormat();
        Remarks.heading(report).forEach(format::line);
        if (!report.rewrites().isEmpty()) {
            format.rewrites(report.rewrites());
            format.result(report);
        } else if (!report.memo().isEmpty()) {
            format.memo(report.memo());
        } else {
            format.plan(report);
        }
        return format.text.toString();
    }

    private void plan(Report report) {
        if (report.plan() != null) {
            line("");
            if (report.h2Plan() != null) {
                line("The query as written, before H2 chooses indexes and a join order:");
            }
            tree(report.plan());
        }
        if (report.h2Plan() != null) {
            line("");
            line("H2's plan:");
            report.h2Plan().lines().forEach(part -> line("  " + part));
        }
        if (report.sql() != null) {
            line("");
            line("Read in one statement: " + report.sql());
        }
    }

    private void tree(OperatorView root) {
        List<Column> columns = Lists.filter(
                columns(),
                column ->
                        root.contains(operator -> !column.cell().apply(operator).isEmpty()));
        List<Row> rows = new ArrayList<>();
        addRows(root, "", "", rows);
        List<List<String>> table =
                new ArrayList<>(List.of(Lists.append(Lists.map(columns, Column::heading), "Operator")));
        for (Row row : rows) {
            OperatorView operator = row.operator();
            table.add(Lists.append(
                    Lists.map(
                            columns,
                            column -> operator == null ? "" : column.cell().apply(operator)),
                    row.text()));
        }
        table(table);
    }

    private static List<Column> columns() {
        return List.of(
                new Column(
                        "Estimated",
                        operator -> operator.estimatedRows().isPresent()
                                ? Figures.count(operator.estimatedRows().getAsDouble())
                                : ""),
                new Column("Actual", TextFormat::actualRows),
                measured(
                        "Time",
                        outcome -> Figures.duration((double) outcome.actual().nanos())),
                measured("Share", outcome -> Figures.percent(outcome.share())),
                measured(
                        "Memory",
                        outcome -> bytesIfAny(outcome.actual().memory().peakBytes())),
                measured(
                        "Spilled",
                        outcome -> bytesIfAny(outcome.actual().memory().spilledBytes())),
                new Column("Runs in", operator -> Objects.requireNonNullElse(operator.location(), "")));
    }

    private static String actualRows(OperatorView operator) {
        if (operator.outcome() == null) {
            return "";
        }
        Actual actual = operator.outcome().actual();
        return actual.runs() == 0 ? "not run" : Figures.count((double) actual.rows());
    }

    private static Column measured(String heading, Function<OperatorView.Outcome, String> cell) {
        return new Column(
                heading,
                operator -> operator.outcome() == null
                                || operator.outcome().actual().runs() == 0
                        ? ""
                        : cell.apply(operator.outcome()));
    }

    private static String bytesIfAny(long bytes) {
        return bytes == 0 ? "" : Figures.bytes(bytes);
    }

    /**
     * @param branch what leads to the operator
     * @param trunk what continues below it
     */
    private static void addRows(OperatorView operator, String branch, String trunk, List<Row> rows) {
        String traits = String.join(", ", operator.traits());
        rows.add(new Row(operator, branch + operator.label().line() + (traits.isEmpty() ? "" : "  (" + traits + ")")));
        List<OperatorView> inputs = operator.inputs();
        Remarks.about(operator)
                .forEach(remark -> rows.add(new Row(null, trunk + (inputs.isEmpty() ? "  " : "| ") + remark)));
        for (int index = 0; index < inputs.size(); index++) {
            boolean last = index == inputs.size() - 1;
            addRows(inputs.get(index), trunk + (last ? "`- " : "|- "), trunk + (last ? "   " : "|  "), rows);
        }
    }

    private void rewrites(List<RewriteStep> steps) {
        for (int number = 0; number < steps.size(); number++) {
            RewriteStep step = steps.get(number);
            line("");
            line(number + ". " + Remarks.title(step) + ": " + step.description());
            List<PlanDiff.Line> diff = step.diff();
            boolean eliding = false;
            for (int index = 0; index < diff.size(); index++) {
                boolean shown = number == 0
                        || diff
                                .subList(
                                        Math.max(0, index - CONTEXT_LINES),
                                        Math.min(diff.size(), index + CONTEXT_LINES + 1))
                                .stream()
                                .anyMatch(near -> near.change() != PlanDiff.Change.KEPT);
                if (shown || !eliding) {
                    line(shown ? diff.get(index).toString() : "  ...");
                }
                eliding = !shown;
            }
        }
    }

    /** On route H2, the report's own plan is the query as written. */
    private void result(Report report) {
        line("");
        line("The result:");
        List<RewriteStep> steps = report.rewrites();
        tree(report.verdict().route() == Route.H2 ? steps.get(steps.size() - 1).plan() : requireNonNull(report.plan()));
    }

    private void memo(List<GroupView> groups) {
        int alternatives =
                groups.stream().mapToInt(group -> group.alternatives().size()).sum();
        line("Groups: " + Figures.count(groups.size()) + ", alternatives: " + Figures.count(alternatives)
                + ". A * marks the chosen ones, and \"pruned\" those that could not win");
        List<List<String>> table = new ArrayList<>(List.of(List.of("", "Total", "Own", "Runs in", "Alternative")));
        for (GroupView group : groups) {
            table.add(List.of(""));
            table.add(List.of(group.title() + (group.alternatives().isEmpty() ? ": pruned" : "")));
            int hidden = 0;
            for (int index = 0; index < group.alternatives().size(); index++) {
                GroupView.Option option = group.alternatives().get(index);
                if (index < MAX_ALTERNATIVES || !option.wins().isEmpty()) {
                    table.add(cells(option));
                    Remarks.sql(option.label()).forEach(sql -> table.add(List.of("", "", "", "", "  " + sql)));
                } else {
                    hidden++;
                }
            }
            if (hidden > 0) {
                table.add(List.of("", "", "", "", "and " + hidden + " more"));
            }
        }
        line("");
        table(table);
    }

    private static List<String> cells(GroupView.Option option) {
        return List.of(
                option.chosen() ? "*" : "",
                option.totalCost().isPresent()
                        ? Figures.duration(option.totalCost().getAsDouble())
                        : "pruned",
                Figures.duration(option.ownCost()),
                option.location(),
                option.line() + (option.wins().isEmpty() ? "" : "  (winner " + String.join("; ", option.wins()) + ")"));
    }

    /** Aligns all cells of a row but its last to the right. */
    private void table(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size() - 1; column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        for (List<String> row : rows) {
            StringBuilder cells = new StringBuilder();
            for (int column = 0; column < row.size() - 1; column++) {
                cells.append(" ".repeat(widths[column] - row.get(column).length()))
                        .append(row.get(column))
                        .append("  ");
            }
            line(cells.append(row.get(row.size() - 1)).toString());
        }
    }

    private void line(String line) {
        text.append(Figures.printable(line)).append('\n');
    }
}
