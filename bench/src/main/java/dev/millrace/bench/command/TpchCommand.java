package dev.millrace.bench.command;

import dev.millrace.bench.database.DuckDb;
import dev.millrace.bench.report.TpchChart;
import dev.millrace.bench.report.TpchJson;
import dev.millrace.bench.report.TpchReport;
import dev.millrace.bench.report.TpchSummary;
import dev.millrace.bench.tpch.StoreSize;
import dev.millrace.bench.tpch.TpchLoader;
import dev.millrace.bench.tpch.TpchQueries;
import dev.millrace.cli.command.Converters;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.Scoreboard;
import dev.millrace.cli.measure.SideBySide;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench tpch}. */
@Command(
        name = "tpch",
        sortOptions = false,
        description = "Times the TPC-H queries in H2, in Millrace and perhaps in DuckDB, and compares the answers.")
final class TpchCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = BenchConverters.TpchScale.class,
            description = "Scale factor; 1 is 6 million line items and about 6 GB in memory"
                    + " (default: ${DEFAULT-VALUE}).")
    double scale = 0.1;

    @Option(
            names = "--queries",
            paramLabel = "QUERY",
            split = ",",
            converter = BenchConverters.TpchQueryNumber.class,
            description = "The queries to run, such as 1,6,q18 (default: all 22).")
    @Nullable
    List<Integer> numbers;

    @Mixin
    BenchOptions options = new BenchOptions();

    @Mixin
    PeerOption peerOption = new PeerOption();

    @Option(
            names = "--json",
            paramLabel = "FILE",
            converter = Converters.JsonFile.class,
            description = "Write the figures to this file.")
    @Nullable
    Path json;

    @Option(
            names = "--svg",
            paramLabel = "FILE",
            converter = BenchConverters.SvgFile.class,
            description = "Write a chart to this file.")
    @Nullable
    Path svg;

    @Override
    public Integer call() throws SQLException, IOException, BadInputException {
        List<Query> queries = queries();
        requireHeap();
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                DuckDb peer = peerOption.open(spec);
                ScratchDatabase database = options.openDatabase();
                Connection onOneThread = database.connectMillrace(1)) {
            List<String> environment = Environment.describe(database, peer);
            environment.forEach(terminal::line);
            terminal.blankLine();
            Optional<TpchReport.H2Heap> h2Heap = load(database, peer, terminal);
            terminal.blankLine();
            options.legend().forEach(terminal::line);
            terminal.blankLine();

            SideBySide sideBySide = options.sideBySide(database);
            if (options.threads > 1) {
                sideBySide.addMillraceOnOneThread(onOneThread);
            }
            if (peer != null) {
                sideBySide.addDuckDb(peer.connection(), options.threads);
            }
            if (peer != null && options.threads > 1) {
                sideBySide.addDuckDbOnOneThread(peer.connection());
            }
            Scoreboard scoreboard = new Scoreboard(terminal, queries, sideBySide.entrants());
            scoreboard.run(sideBySide);
            scoreboard.printGeomeans();
            terminal.blankLine();
            terminal.line("Routes:");
            scoreboard.printRoutes();
            terminal.blankLine();
            int exitCode = scoreboard.printVerdict();
            if (!scoreboard.measurements().isEmpty()) {
                terminal.blankLine();
                terminal.status("loading all columns");
                StoreSize used = StoreSize.now(database.millrace());
                StoreSize all = StoreSize.withAllColumns(database.millrace());
                publish(
                        new TpchReport(
                                environment,
                                new TpchReport.Setup(scale, options.inMemory(), options.threads, options.limits()),
                                scoreboard.measurements(),
                                scoreboard.failed(),
                                new TpchReport.Footprint(h2Heap, used, all)),
                        terminal);
            }
            return exitCode;
        }
    }

    /** Returns what the data takes in the heap, if it is there. */
    private Optional<TpchReport.H2Heap> load(ScratchDatabase database, @Nullable DuckDb peer, Terminal terminal)
            throws SQLException {
        terminal.line("Loading TPC-H at scale " + Figures.plain(scale)
                + (options.inMemory() ? " into memory" : " into a temporary file"));
        TpchLoader loader = new TpchLoader(database.h2(), terminal);
        if (!options.inMemory()) {
            loader.loadRows(scale, peer);
            loader.index();
            return Optional.empty();
        }
        long empty = Heap.liveBytes();
        loader.loadRows(scale, peer);
        terminal.status("  measuring the heap");
        long rows = Heap.liveBytes() - empty;
        loader.index();
        terminal.status("  measuring the heap");
        return Optional.of(new TpchReport.H2Heap(rows, Heap.liveBytes() - empty));
    }

    private void publish(TpchReport report, Terminal terminal) throws IOException {
        TpchSummary.lines(report).forEach(terminal::line);
        terminal.blankLine();
        terminal.line(TpchReport.DISCLAIMER);
        if (json != null) {
            Files.writeString(json, TpchJson.of(report));
        }
        if (svg != null) {
            Files.writeString(svg, TpchChart.of(report));
        }
    }

    private List<Query> queries() {
        if (numbers == null) {
            return IntStream.rangeClosed(1, TpchQueries.COUNT)
                    .mapToObj(TpchQueries::query)
                    .toList();
        }
        if (numbers.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "--queries names no query");
        }
        return numbers.stream().distinct().map(TpchQueries::query).toList();
    }

    private void requireHeap() {
        Optional<String> shortfall = Heap.shortfall(TpchLoader.heapNeeded(scale, options.inMemory()));
        if (shortfall.isPresent()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "Scale " + Figures.plain(scale) + " " + shortfall.get() + " Otherwise choose a smaller --scale"
                            + (options.inMemory() ? ", or --file." : "."));
        }
    }
}
