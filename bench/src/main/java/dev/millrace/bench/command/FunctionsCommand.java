package dev.millrace.bench.command;

import dev.millrace.bench.database.DuckDb;
import dev.millrace.bench.functions.FunctionCase;
import dev.millrace.bench.functions.FunctionTimer;
import dev.millrace.bench.functions.FunctionTimer.Timing;
import dev.millrace.cli.command.Converters;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.measure.Averages;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench functions}. */
@Command(
        name = "functions",
        sortOptions = false,
        description =
                "Times each common function, aggregate and key type in nanoseconds a row, and lists the worst first.")
final class FunctionsCommand implements Callable<Integer> {
    private static final double MOST_RATIO = 3;

    /** With all columns, in memory. */
    private static final double HEAP_BYTES_PER_ROW = 1500;

    private static final TextTable TABLE = new TextTable(
            Column.right("Millrace", 8),
            Column.right("DuckDB", 8),
            Column.right("ratio", 8),
            Column.left("route", 6),
            Column.left("answer", 7),
            Column.left("case", 40));

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--only",
            paramLabel = "REGEX",
            converter = BenchConverters.NamePattern.class,
            description = "Time only the cases in whose names this is found, such as 'lower|^sort:' (default: all).")
    Pattern only = Pattern.compile("");

    @Option(names = "--list", description = "Only print the names of the cases.")
    boolean lists;

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = BenchConverters.FactRows.class,
            description = "Rows in the table (default: ${DEFAULT-VALUE}).")
    int rows = 500_000;

    @Option(
            names = "--runs",
            paramLabel = "N",
            converter = Converters.Runs.class,
            description = "Timed runs of each case (default: ${DEFAULT-VALUE}).")
    int runs = 5;

    @Option(
            names = "--warm-ups",
            paramLabel = "N",
            converter = BenchConverters.WarmUps.class,
            description = "Untimed runs between the first and the timed ones (default: ${DEFAULT-VALUE}).")
    int warmUps = 10;

    @Option(
            names = "--threads",
            paramLabel = "N",
            converter = BenchConverters.Threads.class,
            description = "Threads of Millrace and of DuckDB (default: ${DEFAULT-VALUE}).")
    int threads = 1;

    @Mixin
    StorageOption storage = new StorageOption();

    @Mixin
    PeerOption peerOption = new PeerOption();

    @Override
    public Integer call() throws SQLException, IOException, BadInputException {
        List<FunctionCase> cases = selectedCases();
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut())) {
            if (lists) {
                cases.forEach(subject -> terminal.line(subject.name()));
                return ExitCode.OK;
            }
            requireHeap();
            try (DuckDb peer = peerOption.open(spec);
                    ScratchDatabase database = storage.openDatabase(threads, null)) {
                Environment.describe(database, peer).forEach(terminal::line);
                terminal.line("Nanoseconds a row, over " + Figures.count(rows, "row") + " " + storage.describe()
                        + ", on " + Figures.count(threads, "thread") + ". They include the scan.");
                terminal.blankLine();
                terminal.status("Loading");
                if (peer != null) {
                    peer.execute("SET threads = " + threads);
                }
                FunctionTimer timer = new FunctionTimer(database, peer, rows, warmUps, runs);
                timer.load(cases);
                return measure(timer, cases, terminal);
            }
        }
    }

    /** Returns the exit code. A case that fails does not stop the others. */
    private static int measure(FunctionTimer timer, List<FunctionCase> cases, Terminal terminal) throws SQLException {
        List<Timing> timings = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (FunctionCase subject : cases) {
            terminal.status(timings.size() + " of " + cases.size() + ", " + subject.name());
            try {
                Timing timing = timer.measure(subject);
                timings.add(timing);
                timing.difference().ifPresent(text -> problems.add(subject.name() + " differs: " + text));
            } catch (SQLException e) {
                if (Heap.ranOut(e)) {
                    throw e;
                }
                problems.add(subject.name() + " failed: " + e.getMessage());
            }
        }
        timings.sort(Comparator.comparingDouble(Timing::badness).reversed());
        print(timings, terminal);
        problems.forEach(terminal::line);
        return problems.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static void print(List<Timing> timings, Terminal terminal) {
        terminal.line(TABLE.heading());
        terminal.line(TABLE.rule());
        for (Timing timing : timings) {
            boolean compared = timing.peerNanos().isPresent();
            terminal.line(TABLE.row(
                    Figures.rounded(timing.nanos()),
                    compared ? Figures.rounded(timing.peerNanos().orElseThrow()) : "-",
                    compared ? Figures.closeRatio(timing.badness()) : "-",
                    timing.routing().route(),
                    timing.difference().isPresent() ? "DIFFERS" : "same",
                    timing.subject().name()));
        }
        terminal.blankLine();
        if (!timings.isEmpty() && timings.get(0).peerNanos().isPresent()) {
            long slow = timings.stream()
                    .filter(timing -> timing.badness() > MOST_RATIO)
                    .count();
            terminal.line("Millrace's time over DuckDB's: geomean "
                    + Figures.closeRatio(Averages.geometricMean(timings, Timing::badness)) + ", and over "
                    + Figures.ratio(MOST_RATIO) + " in " + slow + " of " + Figures.count(timings.size(), "case") + ".");
        }
        timings.stream()
                .filter(timing -> timing.routing().isH2())
                .forEach(timing -> terminal.line(timing.subject().name() + " ran in H2: "
                        + timing.routing().reason()));
    }

    private List<FunctionCase> selectedCases() {
        List<FunctionCase> cases = FunctionCase.all().stream()
                .filter(subject -> only.matcher(subject.name()).find())
                .toList();
        if (cases.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "--only matches no case; --list shows their names");
        }
        return cases;
    }

    private void requireHeap() {
        Optional<String> shortfall = storage.inMemory() ? Heap.shortfall(rows * HEAP_BYTES_PER_ROW) : Optional.empty();
        if (shortfall.isPresent()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "A table of this size " + shortfall.get() + " Otherwise choose fewer --rows, or --file.");
        }
    }
}
