package dev.millrace.bench.command;

import dev.millrace.bench.load.FastStatement;
import dev.millrace.bench.load.OverheadTimer;
import dev.millrace.bench.load.OverheadTimer.Overhead;
import dev.millrace.bench.load.Shop;
import dev.millrace.cli.command.Converters;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Averages;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code millrace bench overhead}. */
@Command(
        name = "overhead",
        sortOptions = false,
        description = "Times what Millrace adds to statements that are fast in H2.")
final class OverheadCommand implements Callable<Integer> {
    private static final int ORDERS = 100_000;

    private static final TextTable TABLE = new TextTable(
            Column.left("statement", 25),
            Column.right("H2", 10),
            Column.right("Millrace", 10),
            Column.right("ratio", 6),
            Column.left("answer", 9));

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            converter = Converters.Runs.class,
            description = "Timed rounds of each kind, after as many untimed ones of all (default: ${DEFAULT-VALUE}).")
    int rounds = 101;

    @Mixin
    StorageOption storage = new StorageOption();

    @Override
    public Integer call() throws SQLException, IOException {
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                ScratchDatabase database = storage.openDatabase()) {
            Environment.describe(database).forEach(terminal::line);
            // Connecting for each statement is timed with no other connection of Millrace's open.
            database.millrace().close();
            terminal.line(Figures.count(ORDERS) + " orders " + storage.describe() + ".");
            terminal.line(
                    "Medians of rounds of about 10 ms, in which the drivers take turns (rounds: " + rounds + ").");
            terminal.blankLine();
            OverheadTimer timer = new OverheadTimer(Shop.create(database.h2(), ORDERS), database.h2(), rounds);
            for (FastStatement kind : FastStatement.values()) {
                terminal.status("Warming up: " + kind.label());
                timer.measure(kind);
            }
            terminal.line(TABLE.heading());
            terminal.line(TABLE.rule());
            List<Overhead> results = new ArrayList<>();
            for (FastStatement kind : FastStatement.values()) {
                Overhead result = timer.measure(kind);
                results.add(result);
                terminal.line(TABLE.row(
                        kind.label(),
                        micros(result.h2Nanos()),
                        micros(result.millraceNanos()),
                        Figures.closeRatio(result.ratio()),
                        result.agree() ? "same" : "DIFFERENT"));
            }
            terminal.blankLine();
            terminal.line("Millrace's time over H2's: geomean "
                    + Figures.closeRatio(Averages.geometricMean(results, Overhead::ratio)) + ", worst "
                    + Figures.closeRatio(
                            results.stream().mapToDouble(Overhead::ratio).max().orElseThrow()) + ".");
            return results.stream().allMatch(Overhead::agree) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private static String micros(double nanos) {
        return String.format(Locale.ROOT, "%,.2f us", nanos / 1e3);
    }
}
