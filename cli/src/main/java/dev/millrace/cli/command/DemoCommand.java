package dev.millrace.cli.command;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.Scoreboard;
import dev.millrace.cli.measure.SideBySide;
import dev.millrace.cli.workload.Workload;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace demo}: a first look, in under a minute. */
@Command(name = "demo", description = "Runs a few of a web shop's reports on generated data, in H2 and in Millrace.")
public final class DemoCommand implements Callable<Integer> {
    private static final SideBySide.Limits LIMITS = new SideBySide.Limits(0, 5, 20, 120, false);

    private static final double BASE_HEAP_BYTES = 64 << 20;
    private static final double HEAP_BYTES_AT_SCALE_1 = 1000 << 20;

    private static final String EXPLAINED = "mail-domains";

    private static final List<String> REPORTS = List.of(
            "revenue-by-month",
            "dashboard-for-a-period",
            "search-page",
            EXPLAINED,
            "accounts-with-counts",
            "category-tree");

    /** Shows that what H2 is good at stays there. */
    private static final Query LOOK_UP =
            new Query("purchase-by-key", "SELECT placed_at, total FROM purchase WHERE id = 7", List.of());

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = Converters.Scale.class,
            description = "Size of the shop; 1 is 400,000 purchases (default: ${DEFAULT-VALUE}).")
    double scale = 0.25;

    DemoCommand() {}

    @Override
    public Integer call() throws SQLException {
        requireHeap();
        Workload shop = Workload.shop();
        Query explained = shop.query(EXPLAINED);
        List<Query> reports = Stream.concat(REPORTS.stream().map(shop::query), Stream.of(LOOK_UP))
                .toList();
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                ScratchDatabase database =
                        ScratchDatabase.inMemory(Runtime.getRuntime().availableProcessors())) {
            terminal.line("Filling an in-memory H2 database with a web shop (scale " + Figures.plain(scale) + ")");
            shop.load(database.h2(), scale, terminal);
            terminal.blankLine();
            terminal.line("Each query runs on that database through jdbc:millrace:h2: and through jdbc:h2:.");
            terminal.line("Millrace's first run also loads the columns; warm is the median of up to " + LIMITS.runs()
                    + " more on each side.");
            terminal.blankLine();

            Scoreboard scoreboard = new Scoreboard(terminal, reports);
            scoreboard.run(new SideBySide(database.h2(), database.millrace(), LIMITS));
            terminal.blankLine();
            terminal.line("Where each query ran, and why (SHOW MILLRACE LAST QUERY):");
            scoreboard.printRoutes();
            terminal.blankLine();
            terminal.line("The plan of \"" + explained.name() + "\" (EXPLAIN MILLRACE SELECT ...):");
            plan(database.millrace(), explained).lines().forEach(line -> terminal.line(("  " + line).stripTrailing()));
            terminal.blankLine();
            int exitCode = scoreboard.printVerdict();
            terminal.blankLine();
            terminal.line("In your application, change jdbc:h2: to jdbc:millrace:h2: and add the driver's jar.");
            terminal.line("For more reports, on a file database and beside DuckDB, run: ./millrace bench app --duckdb");
            return exitCode;
        }
    }

    private void requireHeap() {
        Optional<String> shortfall = Heap.shortfall(BASE_HEAP_BYTES + scale * HEAP_BYTES_AT_SCALE_1);
        if (shortfall.isPresent()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "Scale " + Figures.plain(scale) + " " + shortfall.get() + " Otherwise choose a smaller --scale.");
        }
    }

    private static String plan(Connection millrace, Query query) throws SQLException {
        try (Statement statement = millrace.createStatement();
                ResultSet result = statement.executeQuery("EXPLAIN MILLRACE " + query.sql())) {
            result.next();
            return result.getString("PLAN");
        }
    }
}
