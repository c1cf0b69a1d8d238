package dev.millrace.cli.command;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.tpch.TpchLoader;
import dev.millrace.cli.tpch.TpchQueries;
import java.io.IOException;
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
        description = "Times the TPC-H queries in H2 and in Millrace, and compares the answers.")
final class TpchCommand implements Callable<Integer> {
    static final String DISCLAIMER = "Derived from TPC-H; these figures are not comparable with published TPC results.";

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = Converters.TpchScale.class,
            description = "Scale factor; 1 is 6 million line items and about 6 GB in memory"
                    + " (default: ${DEFAULT-VALUE}).")
    double scale = 0.1;

    @Option(
            names = "--queries",
            paramLabel = "QUERY",
            split = ",",
            converter = Converters.TpchQueryNumber.class,
            description = "The queries to run, such as 1,6,q18 (default: all 22).")
    @Nullable
    List<Integer> numbers;

    @Mixin
    BenchOptions options = new BenchOptions();

    @Override
    public Integer call() throws SQLException, IOException {
        List<Query> queries = queries();
        requireHeap();
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                ScratchDatabase database = options.openDatabase()) {
            Environment.describe(database).forEach(terminal::line);
            terminal.blankLine();
            terminal.line("Loading TPC-H at scale " + Figures.plain(scale)
                    + (options.inMemory() ? " into memory" : " into a temporary file"));
            new TpchLoader(database.h2(), terminal).load(scale);
            terminal.blankLine();
            options.legend().forEach(terminal::line);
            terminal.blankLine();

            Scoreboard scoreboard = new Scoreboard(terminal, queries);
            scoreboard.run(options.sideBySide(database));
            scoreboard.printGeomeans();
            terminal.blankLine();
            terminal.line("Routes:");
            scoreboard.printRoutes();
            terminal.blankLine();
            int exitCode = scoreboard.printVerdict();
            terminal.line(DISCLAIMER);
            return exitCode;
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
