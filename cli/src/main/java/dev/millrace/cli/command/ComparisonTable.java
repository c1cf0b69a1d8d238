package dev.millrace.cli.command;

import dev.millrace.cli.compare.Outcome;
import dev.millrace.cli.compare.Summary;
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
            Column.right("first", 9),
            Column.right("Millrace", 9),
            Column.right("speed-up", 8),
            Column.right("rows", 7),
            Column.left("route", 9),
            Column.left("answer", 10));

    ComparisonTable(Terminal terminal) {
        this.terminal = terminal;
    }

    void printHeading() {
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
                        times.h2().toString(),
                        times.first().toString(),
                        times.warm().toString(),
                        times.speedupText(),
                        times.rows().isPresent() ? Figures.count(times.rows().getAsLong()) : "-",
                        times.routing().route(),
                        answer))
                .orElseGet(() -> table.row(line, name, "-", "-", "-", "-", "-", "-", answer)));
    }

    void printConclusion(Summary summary) {
        terminal.line(table.rule());
        summary.totals().ifPresent(totals -> {
            terminal.line(table.row(
                    "",
                    "total of " + totals.queries(),
                    totals.h2().toString(),
                    totals.first().toString(),
                    totals.warm().toString(),
                    totals.speedup()));
            terminal.line(table.row("", "geometric mean of " + totals.rated(), "", "", "", totals.meanSpeedup()));
        });
        summary.remarkOnQuickQueries().ifPresent(terminal::line);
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
