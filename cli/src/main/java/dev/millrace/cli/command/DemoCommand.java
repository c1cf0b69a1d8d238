package dev.millrace.cli.command;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.SideBySide;
import dev.millrace.cli.report.TpchReport;
import dev.millrace.cli.tpch.TpchLoader;
import dev.millrace.cli.tpch.TpchQueries;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace demo}: a first look, in under a minute. */
@Command(name = "demo", description = "Runs a few reports on generated data, in H2 and in Millrace.")
public final class DemoCommand implements Callable<Integer> {
    private static final SideBySide.Limits LIMITS = new SideBySide.Limits(0, 5, 20, 120, false);

    /** Shows that what H2 is good at stays there. */
    private static final Query LOOK_UP =
            new Query("Order by key", "SELECT o_orderdate, o_totalprice FROM orders WHERE o_orderkey = 7", List.of());

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = Converters.TpchScale.class,
            description = "TPC-H scale factor; 1 is 6 million line items (default: ${DEFAULT-VALUE}).")
    double scale = 0.05;

    DemoCommand() {}

    @Override
    public Integer call() throws SQLException {
        requireHeap();
        Query explained = TpchQueries.query(3).named("Top orders");
        List<Query> reports = List.of(
                TpchQueries.query(1).named("Price summary"),
                explained,
                TpchQueries.query(5).named("Local revenue"),
                TpchQueries.query(9).named("Yearly profit"),
                TpchQueries.query(21).named("Late suppliers"),
                LOOK_UP);
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                ScratchDatabase database =
                        ScratchDatabase.inMemory(Runtime.getRuntime().availableProcessors())) {
            terminal.line("Filling an in-memory H2 database with a wholesaler's orders (TPC-H, scale "
                    + Figures.plain(scale) + ")");
            new TpchLoader(database.h2(), terminal).load(scale);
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
            terminal.line(TpchReport.DISCLAIMER);
            terminal.blankLine();
            terminal.line("In your application, change jdbc:h2: to jdbc:millrace:h2: and add the driver's jar.");
            terminal.line("For all 22 TPC-H queries, run: ./millrace bench tpch");
            return exitCode;
        }
    }

    private void requireHeap() {
        Optional<String> shortfall = Heap.shortfall(TpchLoader.heapNeeded(scale, true));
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
