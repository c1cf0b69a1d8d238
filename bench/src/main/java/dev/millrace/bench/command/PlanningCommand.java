package dev.millrace.bench.command;

import dev.millrace.bench.planning.JoinShape;
import dev.millrace.bench.planning.JoinTables;
import dev.millrace.bench.planning.PlanningTimer;
import dev.millrace.bench.planning.PlanningTimer.Time;
import dev.millrace.cli.command.Converters;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Averages;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench planning}. */
@Command(name = "planning", sortOptions = false, description = "Times the planning of large joins.")
final class PlanningCommand implements Callable<Integer> {
    private static final Map<Integer, Integer> TARGET_MILLIS = Map.of(20, 20, 64, 200);

    /** A known shape is planned so many times as often, since the JIT compiler needs that many runs of so short a path. */
    private static final int REPEATS = 100;

    private static final int KNOWN_TABLES = 5;
    private static final double KNOWN_TARGET_NANOS = 200_000;

    private static final TextTable TABLE = new TextTable(
            Column.right("tables", 0),
            Column.left("shape", 6),
            Column.right("median", 9),
            Column.right("slowest", 9),
            Column.right("H2 prepare", 0),
            Column.left("route", 9),
            Column.left("target", 14));

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--tables",
            paramLabel = "N",
            split = ",",
            defaultValue = "10,20,64",
            converter = BenchConverters.JoinedTables.class,
            description = "The sizes of the joins (default: ${DEFAULT-VALUE}).")
    List<Integer> sizes = new ArrayList<>();

    @Option(
            names = "--runs",
            paramLabel = "N",
            converter = Converters.Runs.class,
            description =
                    "Timed plannings of each query, after as many untimed ones of all (default: ${DEFAULT-VALUE}).")
    int runs = 20;

    @Override
    public Integer call() throws SQLException {
        if (sizes.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "--tables names no size");
        }
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                ScratchDatabase database =
                        ScratchDatabase.inMemory(Runtime.getRuntime().availableProcessors())) {
            Environment.describe(database).forEach(terminal::line);
            JoinTables.create(database.h2(), Collections.max(sizes));
            PlanningTimer timer = new PlanningTimer(database.h2(), database.millrace());
            timer.forceEngine();
            terminal.blankLine();
            terminal.line("Parsing, binding, rewriting and search in mode engine, never from a template.");
            terminal.line("H2's prepare is timed apart and subtracted (runs: " + runs + ", after as many to warm up).");
            terminal.blankLine();
            for (int tables : sizes) {
                for (JoinShape shape : JoinShape.values()) {
                    terminal.status("Warming up: " + shape.label() + " of " + tables);
                    measure(timer, shape.query(tables));
                }
            }
            terminal.line(TABLE.heading());
            terminal.line(TABLE.rule());
            for (int tables : sizes) {
                for (JoinShape shape : JoinShape.values()) {
                    terminal.line(row(tables, shape, measure(timer, shape.query(tables))));
                }
            }
            terminal.blankLine();
            reportKnownShape(timer, terminal);
            return 0;
        }
    }

    private void reportKnownShape(PlanningTimer timer, Terminal terminal) throws SQLException {
        terminal.line("A chain of " + KNOWN_TABLES + " tables again, from its template (target: 0.2 ms).");

        String sql = JoinShape.CHAIN.query(KNOWN_TABLES);
        for (boolean asLiteral : new boolean[] {false, true}) {
            List<Long> nanos = new ArrayList<>();
            for (int run = 0; run < 2 * REPEATS * runs; run++) {
                nanos.add(timer.timeAgain(sql, asLiteral).totalNanos());
            }
            double median = Averages.median(nanos.subList(REPEATS * runs, nanos.size()));
            terminal.line(String.format(
                    Locale.ROOT,
                    "  with a new %s: %.3f ms, %s",
                    asLiteral ? "literal" : "parameter",
                    median / 1e6,
                    median < KNOWN_TARGET_NANOS ? "met" : "MISSED"));
        }
    }

    private List<Time> measure(PlanningTimer timer, String sql) throws SQLException {
        List<Time> times = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            times.add(timer.time(sql));
        }
        return times;
    }

    private static String row(int tables, JoinShape shape, List<Time> times) {
        List<Long> own = times.stream().map(Time::ownNanos).toList();
        double median = Averages.median(own);
        Integer target = TARGET_MILLIS.get(tables);
        return TABLE.row(
                Integer.toString(tables),
                shape.label(),
                Figures.millis(median),
                Figures.millis((double) Collections.max(own)),
                Figures.millis(
                        Averages.median(times.stream().map(Time::prepareNanos).toList())),
                times.get(0).route(),
                target == null ? "" : target + " ms: " + (median < target * 1e6 ? "met" : "MISSED"));
    }
}
