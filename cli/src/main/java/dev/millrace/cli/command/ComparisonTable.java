package dev.millrace.cli.command;

import dev.millrace.cli.compare.Outcome;
import dev.millrace.cli.compare.Summary;
import dev.millrace.cli.compare.TimePair;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Messages;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Prints the outcomes of {@code compare}: a row for each as soon as it is known, and then the reasons. */
final class ComparisonTable {
    private static final int MAX_NAME_LENGTH = 28;

    private final Terminal terminal;
    private final TextTable table = new TextTable(
            Column.right("line", 4),
            Column.left("query", MAX_NAME_LENGTH),
            Column.right("H2", 10),
            Column.right("Millrace", 10),
            Column.right("speed-up", 8),
            Column.right("H2", 10),
            Column.right("Millrace", 10),
            Column.right("speed-up", 8),
            Column.right("rows", 7),
            Column.left("route", 9),
            Column.left("answer", 10));

    ComparisonTable(Terminal terminal) {
        this.terminal = terminal;
    }

    void printHeading() {
        terminal.line(table.row("", "", "first", "first", "first", "warm", "warm", "warm"));
        terminal.line(table.heading());
        terminal.line(table.rule());
    }

    void print(Outcome outcome) {
        String line = String.valueOf(outcome.statement().line());
        String name = Messages.abbreviated(outcome.name(), MAX_NAME_LENGTH);
        String answer = outcome.verdict().kind().label();
        terminal.line(outcome.times()
                .map(times -> table.row(
                        line,
                        name,
                        times.first().h2().toString(),
                        times.first().millrace().toString(),
                        times.first().speedup(),
                        times.warm().h2().toString(),
                        times.warm().millrace().toString(),
                        times.warm().speedup(),
                        times.rows().isPresent() ? Figures.count(times.rows().getAsLong()) : "-",
                        times.routing().route(),
                        answer))
                .orElseGet(() -> table.row(line, name, "-", "-", "-", "-", "-", "-", "-", "-", answer)));
    }

    void printConclusion(Summary summary) {
        terminal.line(table.rule());
        summary.totals().ifPresent(this::printTotals);
        summary.remarks().forEach(terminal::line);
        printByLine(
                "Routes",
                summary,
                outcome -> outcome.times()
                        .map(times ->
                                times.routing().route() + " (" + times.routing().reason() + ")"));
        printByLine(
                "Remedies",
                summary,
                outcome -> outcome.times().flatMap(times -> times.routing().remedy()));
        printByLine(
                "Notes",
                summary,
                outcome -> Optional.of(outcome.verdict())
                        .filter(verdict -> !verdict.detail().isEmpty())
                        .map(verdict -> verdict.kind().label() + ": " + verdict.detail()));
        terminal.blankLine();
        terminal.line("Answers: " + summary.answers() + ".");
    }

    private void printTotals(Summary.Totals totals) {
        TimePair first = totals.first().sums();
        TimePair warm = totals.warm().sums();
        terminal.line(table.row(
                "",
                "total of " + totals.queries(),
                first.h2().toString(),
                first.millrace().toString(),
                first.speedup(),
                warm.h2().toString(),
                warm.millrace().toString(),
                warm.speedup()));
        terminal.line(table.row(
                "",
                "geometric mean",
                "",
                "of " + totals.first().rated(),
                totals.first().meanSpeedup(),
                "",
                "of " + totals.warm().rated(),
                totals.warm().meanSpeedup()));
    }

    /** Prints each remark once, after the lines of the statements that it is about. */
    private void printByLine(String heading, Summary summary, Function<Outcome, Optional<String>> remark) {
        Map<String, Set<String>> lines = new LinkedHashMap<>();
        for (Outcome outcome : summary.outcomes()) {
            remark.apply(outcome)
                    .ifPresent(text -> lines.computeIfAbsent(text, key -> new LinkedHashSet<>())
                            .add(String.valueOf(outcome.statement().line())));
        }
        if (!lines.isEmpty()) {
            terminal.blankLine();
            terminal.line(heading + ":");
        }
        lines.forEach((text, numbers) -> terminal.line("  line" + (numbers.size() > 1 ? "s " : " ")
                + String.join(", ", numbers) + ": " + Messages.printable(text)));
    }
}
