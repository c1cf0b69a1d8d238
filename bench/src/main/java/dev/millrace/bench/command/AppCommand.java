package dev.millrace.bench.command;

import dev.millrace.bench.app.Applications;
import dev.millrace.bench.app.FirstRuns;
import dev.millrace.bench.database.DuckDb;
import dev.millrace.cli.command.Converters;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.Entrant;
import dev.millrace.cli.measure.Measurement;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.Scoreboard;
import dev.millrace.cli.measure.SideBySide;
import dev.millrace.cli.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench app}. */
@Command(
        name = "app",
        sortOptions = false,
        description =
                "Times the reports of three applications on file databases, in H2, in Millrace and perhaps in DuckDB.")
final class AppCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--only",
            paramLabel = "REGEX",
            converter = BenchConverters.NamePattern.class,
            description = "Time only the queries in whose names this is found, such as '^shop/|search' (default: all).")
    Pattern only = Pattern.compile("");

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = Converters.Scale.class,
            description = "Size of the data; 1 is over a million rows in each database (default: ${DEFAULT-VALUE}).")
    double scale = 1;

    @Option(names = "--first", description = "Run each query once, in a new JVM for each application and each side.")
    boolean first;

    @Option(names = "--alone", description = "As --first, with a new JVM for each query.")
    boolean alone;

    @Mixin
    RunOptions options = new RunOptions();

    @Option(
            names = "--directory",
            paramLabel = "DIRECTORY",
            converter = BenchConverters.Directory.class,
            description = "Where the temporary databases go (default: the system's temporary directory).")
    Path directory = Path.of(System.getProperty("java.io.tmpdir"));

    @Mixin
    PeerOption peerOption = new PeerOption();

    @Override
    public Integer call() throws SQLException, IOException, BadInputException {
        List<Workload> workloads = selectedWorkloads();
        return first || alone ? timeFirstRuns(workloads) : timeInThisJvm(workloads);
    }

    private int timeFirstRuns(List<Workload> workloads) throws SQLException, IOException, BadInputException {
        FirstRuns.Options chosen = new FirstRuns.Options(
                directory,
                scale,
                alone,
                options.threads,
                options.h2CapSeconds,
                options.timeoutSeconds,
                peerOption.jar(spec));
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut())) {
            terminal.line(
                    "Each query runs once, in a new JVM for each side and each " + (alone ? "query." : "application."));
            terminal.line("Times include fetching every cell, and for a JVM's first query opening the database.");
            List<FirstRuns.Result> all = new ArrayList<>();
            List<String> summaries = new ArrayList<>();
            for (Workload workload : workloads) {
                List<FirstRuns.Result> results = new FirstRuns(chosen, terminal).measure(workload);
                summaries.add(FirstRuns.summary(workload.name(), results));
                all.addAll(results);
            }
            terminal.blankLine();
            summaries.forEach(terminal::line);
            if (workloads.size() > 1) {
                terminal.line(FirstRuns.summary("all", all));
            }
            return all.stream().anyMatch(FirstRuns.Result::isWrong) ? ExitCode.SOFTWARE : ExitCode.OK;
        }
    }

    private int timeInThisJvm(List<Workload> workloads) throws SQLException, IOException, BadInputException {
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                DuckDb peer = peerOption.open(spec)) {
            int exitCode = ExitCode.OK;
            Map<String, List<Measurement>> results = new LinkedHashMap<>();
            for (Workload workload : workloads) {
                try (ScratchDatabase database = ScratchDatabase.inFile(directory, options.threads, null)) {
                    if (results.isEmpty()) {
                        Environment.describe(database, peer).forEach(terminal::line);
                        terminal.blankLine();
                        options.legend().forEach(terminal::line);
                        terminal.line("A query with parameters is prepared once, and has other values in each run.");
                    }
                    Scoreboard scoreboard = measure(workload, database, peer, terminal);
                    exitCode = Math.max(exitCode, scoreboard.printVerdict());
                    results.put(workload.name(), scoreboard.measurements());
                }
            }
            terminal.blankLine();
            results.forEach((name, measurements) -> summarize(name, measurements, terminal));
            if (results.size() > 1) {
                summarize("all", results.values().stream().flatMap(List::stream).toList(), terminal);
            }
            return exitCode;
        }
    }

    private Scoreboard measure(Workload workload, ScratchDatabase database, @Nullable DuckDb peer, Terminal terminal)
            throws SQLException, IOException {
        terminal.blankLine();
        terminal.line("Loading " + workload.name() + " at scale " + Figures.plain(scale) + " into a temporary file");
        workload.load(database.h2(), scale, terminal);
        SideBySide sideBySide = options.sideBySide(database);
        if (peer != null) {
            terminal.status("  copying to DuckDB");
            peer.mirror(database.h2());
            sideBySide.addDuckDb(peer.connection(), options.threads);
        }
        terminal.blankLine();
        Scoreboard scoreboard = new Scoreboard(terminal, workload.queries(), sideBySide.entrants());
        scoreboard.run(sideBySide);
        scoreboard.printGeomeans();
        terminal.blankLine();
        terminal.line("Routes:");
        scoreboard.printRoutes();
        terminal.blankLine();
        return scoreboard;
    }

    private static void summarize(String name, List<Measurement> queries, Terminal terminal) {
        if (queries.isEmpty()) {
            return;
        }
        long accelerated =
                queries.stream().filter(query -> !query.routing().isH2()).count();
        String line = name + ": " + accelerated + " of " + queries.size() + " accelerated; against H2, warm "
                + (queries.stream().anyMatch(Measurement::isH2WarmCapped) ? ">" : "")
                + Figures.ratio(Averages.geometricMean(queries, Measurement::speedup)) + " and first "
                + (queries.stream().anyMatch(Measurement::isH2FirstCapped) ? ">" : "")
                + Figures.ratio(Averages.geometricMean(queries, Measurement::firstSpeedup));
        if (queries.get(0).has(Entrant.DUCKDB)) {
            Measurement worst = Collections.max(queries, Comparator.comparingDouble(Measurement::shareOfDuckDb));
            line += "; " + Figures.closeRatio(Averages.geometricMean(queries, Measurement::shareOfDuckDb))
                    + " DuckDB's time, at worst " + Figures.closeRatio(worst.shareOfDuckDb()) + " (" + worst.query()
                    + ")";
        }
        terminal.line(line);
    }

    /** With only the chosen queries. */
    private List<Workload> selectedWorkloads() {
        List<Workload> workloads = new ArrayList<>();
        for (Workload workload : Applications.all()) {
            List<Query> queries = workload.queries().stream()
                    .filter(query ->
                            only.matcher(workload.name() + "/" + query.name()).find())
                    .toList();
            if (!queries.isEmpty()) {
                workloads.add(new Workload(workload.name(), workload.setup(), queries));
            }
        }
        if (workloads.isEmpty()) {
            throw new ParameterException(
                    spec.commandLine(), "--only matches no query; their names start with shop/, visits/ and fleet/");
        }
        return workloads;
    }
}
