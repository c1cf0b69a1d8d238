package dev.millrace.bench.command;

import static java.util.Objects.requireNonNull;

import dev.millrace.bench.load.PooledClients;
import dev.millrace.bench.load.PooledClients.Roles;
import dev.millrace.bench.load.PooledClients.Throughput;
import dev.millrace.bench.load.ReportUnderWrites;
import dev.millrace.bench.load.ReportUnderWrites.Times;
import dev.millrace.bench.load.Shop;
import dev.millrace.bench.load.Side;
import dev.millrace.bench.load.SteadyWriter;
import dev.millrace.cli.command.Converters;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Query;
import dev.millrace.planner.expression.Lists;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench mixed}. */
@Command(
        name = "mixed",
        sortOptions = false,
        description =
                "Times reports and kept views under a stream of commits, and a pool of connections that mixes reports"
                        + " with look-ups.")
final class MixedCommand implements Callable<Integer> {
    private static final int MIN_ROWS = 10_000;
    private static final int MAX_ROWS = 100_000_000;
    private static final int HEAP_BYTES_PER_ROW = 250;
    private static final double MOST_SLOWDOWN = 2;
    private static final double KEPT_SHARE = 0.1;
    private static final int WARM_UP_SPELLS = 10;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private static final TextTable REPORTS = new TextTable(
            Column.left("report", 17),
            Column.left("driver", 8),
            Column.right("pause", 5),
            Column.right("quiet", 9),
            Column.right("under writes", 0),
            Column.right("ratio", 6),
            Column.left("route", 9),
            Column.left("at most 2x", 0));

    private static final TextTable DASHBOARDS = new TextTable(
            Column.left("report", 17),
            Column.right("pause", 5),
            Column.right("whole query", 0),
            Column.right("kept view", 0),
            Column.right("ratio", 6),
            Column.left("route", 9),
            Column.left("under 0.1x", 0));
    private static final TextTable THROUGHPUT = new TextTable(
            Column.left("per second", 0),
            Column.right("H2", 11),
            Column.right("Millrace", 11),
            Column.right("ratio", 7),
            Column.left("at least 1x", 0));

    /** What can be timed. */
    enum Part {
        REPORTS,
        DASHBOARDS,
        POOLS;

        /** As the option takes it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(names = "--rows", paramLabel = "N", description = "Orders in the database (default: ${DEFAULT-VALUE}).")
    int rows = 300_000;

    @Option(
            names = "--spell",
            paramLabel = "MILLISECONDS",
            converter = Converters.Runs.class,
            description = "How long a report is timed at a stretch; the pools get six times as long"
                    + " (default: ${DEFAULT-VALUE}).")
    int spellMillis = 500;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "PART",
            description = "Some of reports, dashboards and pools (default: all).")
    List<Part> parts = List.of(Part.values());

    @Mixin
    StorageOption storage = new StorageOption();

    @Override
    public Integer call() throws SQLException, IOException {
        checkRows();
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                ScratchDatabase database = storage.openDatabase()) {
            Environment.describe(database).forEach(terminal::line);
            terminal.line(Figures.count(rows) + " orders " + storage.describe()
                    + ". No run is answered from a result cache.");
            terminal.status("Loading");
            Shop shop = Shop.create(database.h2(), rows);
            try (Statement statement = database.h2().createStatement()) {
                statement.execute("SET OPTIMIZE_REUSE_RESULTS 0");
            }
            boolean same = !parts.contains(Part.REPORTS) || timeReports(shop, terminal);
            same &= !parts.contains(Part.DASHBOARDS) || timeDashboards(shop, terminal);
            if (parts.contains(Part.POOLS)) {
                for (Roles roles : Roles.values()) {
                    timePools(shop, terminal, roles);
                }
            }
            return same ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    /** Tells whether the answers after the writes are H2's. */
    private boolean timeReports(Shop shop, Terminal terminal) throws SQLException {
        terminal.blankLine();
        terminal.line("Median time of a warm report, quiet and while another connection commits single rows:");
        terminal.line(REPORTS.heading());
        terminal.line(REPORTS.rule());
        List<String> differences = new ArrayList<>();
        try (SteadyWriter writer = new SteadyWriter(shop)) {
            for (Query report : List.of(Shop.TOTALS, Shop.TOP_TEN)) {
                terminal.status("Timing: " + report.name());
                ReportUnderWrites timer = new ReportUnderWrites(shop, writer, report, Duration.ofMillis(spellMillis));
                terminal.line(reportRow(report, Side.H2, Duration.ZERO, timer));
                terminal.line(reportRow(report, Side.MILLRACE, Duration.ZERO, timer));
                terminal.line(reportRow(report, Side.MILLRACE, PAUSE, timer));
                timer.difference().ifPresent(difference -> differences.add(report.name() + ": " + difference));
            }
            return conclude(writer, differences, terminal);
        }
    }

    /** Tells whether the answers from the kept views are H2's. */
    private boolean timeDashboards(Shop shop, Terminal terminal) throws SQLException {
        terminal.blankLine();
        terminal.line("Median time of a report under the same commits, computed whole and read from a kept view:");
        terminal.line(DASHBOARDS.heading());
        terminal.line(DASHBOARDS.rule());
        List<String> differences = new ArrayList<>();
        Duration spell = Duration.ofMillis(spellMillis);
        try (SteadyWriter writer = new SteadyWriter(shop)) {
            for (Query report : List.of(Shop.TOTALS, Shop.BASKETS)) {
                terminal.status("Timing: " + report.name());
                ReportUnderWrites whole = new ReportUnderWrites(shop, writer, report, spell);
                ReportUnderWrites kept = new ReportUnderWrites(shop.keeping(report), writer, report, spell);
                whole.warmUp(WARM_UP_SPELLS);
                kept.warmUp(WARM_UP_SPELLS);
                for (Duration pause : List.of(Duration.ZERO, PAUSE)) {
                    terminal.line(dashboardRow(
                            report, pause, whole.measure(Side.MILLRACE, pause), kept.measure(Side.MILLRACE, pause)));
                }
                kept.difference().ifPresent(difference -> differences.add(report.name() + ": " + difference));
            }
            return conclude(writer, differences, terminal);
        }
    }

    private static boolean conclude(SteadyWriter writer, List<String> differences, Terminal terminal) {
        terminal.line("The writer made " + Figures.count(Math.round(writer.commitsPerSecond())) + " of "
                + Figures.count(SteadyWriter.COMMITS_PER_SECOND) + " commits a second. The answers after them "
                + (differences.isEmpty() ? "are H2's." : "DIFFER from H2's."));
        differences.forEach(terminal::line);
        return differences.isEmpty();
    }

    private static String dashboardRow(Query report, Duration pause, Times whole, Times kept) {
        double ratio = kept.busyNanos() / whole.busyNanos();
        return DASHBOARDS.row(
                report.name(),
                describe(pause),
                Figures.millis(whole.busyNanos()),
                Figures.millis(kept.busyNanos()),
                Figures.closeRatio(ratio),
                String.join("+", Lists.union(whole.routes(), kept.routes())),
                verdict(ratio < KEPT_SHARE));
    }

    private static String describe(Duration pause) {
        return pause.isZero() ? "none" : pause.toMillis() + " ms";
    }

    private static String reportRow(Query report, Side side, Duration pause, ReportUnderWrites timer)
            throws SQLException {
        Times times = timer.measure(side, pause);
        double ratio = times.busyNanos() / times.quietNanos();
        return REPORTS.row(
                report.name(),
                side == Side.H2 ? "H2" : "Millrace",
                describe(pause),
                Figures.millis(times.quietNanos()),
                Figures.millis(times.busyNanos()),
                Figures.closeRatio(ratio),
                String.join("+", times.routes()),
                side == Side.H2 ? "" : verdict(ratio <= MOST_SLOWDOWN));
    }

    private void timePools(Shop shop, Terminal terminal, Roles roles) throws SQLException {
        terminal.blankLine();
        terminal.line(PooledClients.CONNECTIONS + " HikariCP connections. "
                + (roles == Roles.SHARED
                        ? "Each runs the first report, then " + Figures.count(PooledClients.LOOK_UPS_PER_REPORT)
                                + " key look-ups, and so on:"
                        : PooledClients.REPORTERS + " run only that report, and the others only look-ups:"));
        terminal.status("Timing both pools");
        Map<Side, Throughput> results = new PooledClients(shop).measure(roles, Duration.ofMillis(6L * spellMillis));
        terminal.line(THROUGHPUT.heading());
        terminal.line(THROUGHPUT.rule());
        terminal.line(throughputRow("reports", results, Throughput::reports));
        terminal.line(throughputRow("look-ups", results, Throughput::lookUps));
    }

    private static String throughputRow(String name, Map<Side, Throughput> results, ToDoubleFunction<Throughput> kind) {
        double h2 = kind.applyAsDouble(requireNonNull(results.get(Side.H2)));
        double millrace = kind.applyAsDouble(requireNonNull(results.get(Side.MILLRACE)));
        return THROUGHPUT.row(
                name,
                String.format(Locale.ROOT, "%,.1f", h2),
                String.format(Locale.ROOT, "%,.1f", millrace),
                Figures.closeRatio(millrace / h2),
                verdict(millrace >= h2));
    }

    private void checkRows() {
        if (rows < MIN_ROWS || rows > MAX_ROWS) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--rows takes a number from " + Figures.count(MIN_ROWS) + " to " + Figures.count(MAX_ROWS));
        }
        Optional<String> shortfall = Heap.shortfall(storage.inMemory() ? (double) rows * HEAP_BYTES_PER_ROW : 0);
        if (shortfall.isPresent()) {
            throw new ParameterException(spec.commandLine(), "A database of this size " + shortfall.get());
        }
    }

    private static String verdict(boolean met) {
        return met ? "met" : "MISSED";
    }
}
