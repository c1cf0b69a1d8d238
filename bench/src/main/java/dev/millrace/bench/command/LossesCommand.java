package dev.millrace.bench.command;

import dev.millrace.bench.load.LossTimer;
import dev.millrace.bench.load.LossTimer.Loss;
import dev.millrace.bench.load.QuickQuery;
import dev.millrace.bench.load.WebShop;
import dev.millrace.cli.command.Converters;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Averages;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench losses}. */
@Command(
        name = "losses",
        sortOptions = false,
        description =
                "Adds up Millrace's time and H2's from the first call on, for queries that are quick in H2 or only look so.")
final class LossesCommand implements Callable<Integer> {
    private static final double MOST_RATIO = 1.5;

    /** One pause of the collector can be so long, on a query whose calls together take less. */
    private static final long UNNOTICED_MILLIS = 25;

    private static final TextTable TABLE = new TextTable(
            Column.left("query", 24),
            Column.right("calls", 5),
            Column.right("H2", 9),
            Column.right("Millrace", 9),
            Column.right("ratio", 9),
            Column.left("aim", 6),
            Column.left("last route", 10),
            Column.left("answer", 9));

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = BenchConverters.Purchases.class,
            description = "Purchases in the shop; the other tables grow with them (default: ${DEFAULT-VALUE}).")
    int purchases = 100_000;

    @Option(
            names = "--calls",
            paramLabel = "N",
            converter = Converters.Runs.class,
            description = "The most calls of each query (default: ${DEFAULT-VALUE}).")
    int calls = 300;

    @Option(
            names = "--spell",
            paramLabel = "MILLISECONDS",
            converter = Converters.Runs.class,
            description = "A query ends early once one side has spent this long on it (default: ${DEFAULT-VALUE}).")
    int spellMillis = 1500;

    @Option(
            names = "--queries",
            paramLabel = "NAME",
            split = ",",
            description = "The queries to run, such as count-of-a-week (default: all).")
    @Nullable
    List<String> names;

    @Mixin
    StorageOption storage = new StorageOption();

    @Override
    public Integer call() throws SQLException, IOException {
        Set<QuickQuery> queries = selectedQueries();
        WebShop shop = new WebShop(purchases);
        requireHeap(shop);
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut())) {
            terminal.status("Warming up");
            try (ScratchDatabase small = storage.openDatabase()) {
                Environment.describe(small).forEach(terminal::line);
                fill(small, new WebShop(WebShop.MIN_PURCHASES)).warmUp();
            }
            terminal.line("A web shop with " + Figures.count(purchases) + " purchases " + storage.describe() + ".");
            terminal.line("Total times from the first call on, for up to " + Figures.count(calls, "call") + " or "
                    + Figures.count(spellMillis) + " ms. The ratio is Millrace's time over H2's.");
            terminal.blankLine();
            terminal.status("Loading");
            try (ScratchDatabase database = storage.openDatabase()) {
                return conclude(measure(fill(database, shop), queries, terminal), terminal);
            }
        }
    }

    private LossTimer fill(ScratchDatabase database, WebShop shop) throws SQLException {
        // With no other connection of Millrace's open, each query starts on an empty column store.
        database.millrace().close();
        shop.create(database.h2());
        return new LossTimer(shop, database.h2(), new LossTimer.Limits(calls, Duration.ofMillis(spellMillis)));
    }

    private static Map<QuickQuery, Loss> measure(LossTimer timer, Set<QuickQuery> queries, Terminal terminal)
            throws SQLException {
        terminal.line(TABLE.heading());
        terminal.line(TABLE.rule());
        Map<QuickQuery, Loss> losses = new EnumMap<>(QuickQuery.class);
        for (QuickQuery query : queries) {
            terminal.status(query.label());
            Loss loss = timer.measure(query);
            losses.put(query, loss);
            terminal.line(TABLE.row(
                    query.label(),
                    Figures.count(loss.calls()),
                    Figures.millis((double) loss.h2Nanos()),
                    Figures.millis((double) loss.millraceNanos()),
                    Figures.closeRatio(loss.ratio()),
                    meetsAim(loss) ? "met" : "MISSED",
                    loss.routing().route(),
                    loss.difference().isPresent() ? "DIFFERS" : loss.stopped() ? "stopped" : "same"));
        }
        return losses;
    }

    /** Returns the exit code. */
    private static int conclude(Map<QuickQuery, Loss> losses, Terminal terminal) {
        List<Loss> all = List.copyOf(losses.values());
        terminal.blankLine();
        terminal.line("Millrace's time over H2's: geomean "
                + Figures.closeRatio(Averages.geometricMean(all, Loss::ratio)) + ", worst "
                + Figures.closeRatio(all.stream().mapToDouble(Loss::ratio).max().orElseThrow()) + ".");
        terminal.line(
                all.stream().filter(LossesCommand::meetsAim).count() + " of " + all.size() + " meet the aim of at most "
                        + Figures.ratio(MOST_RATIO) + " H2's time plus " + UNNOTICED_MILLIS + " ms.");
        if (all.stream().anyMatch(Loss::stopped)) {
            terminal.line("A call that was stopped after " + LossTimer.TIMEOUT_SECONDS
                    + " s counts with that time, and its answer is unchecked.");
        }
        losses.forEach((query, loss) ->
                loss.difference().ifPresent(text -> terminal.line(query.label() + " differs: " + text)));
        return all.stream().allMatch(loss -> loss.difference().isEmpty()) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static boolean meetsAim(Loss loss) {
        return !loss.stopped() && loss.millraceNanos() <= MOST_RATIO * loss.h2Nanos() + UNNOTICED_MILLIS * 1e6;
    }

    private void requireHeap(WebShop shop) {
        Optional<String> shortfall = storage.inMemory() ? Heap.shortfall(shop.heapNeeded()) : Optional.empty();
        if (shortfall.isPresent()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "A shop of this size " + shortfall.get() + " Otherwise choose fewer --rows, or --file.");
        }
    }

    private Set<QuickQuery> selectedQueries() {
        Set<QuickQuery> queries = EnumSet.allOf(QuickQuery.class);
        List<String> known = queries.stream().map(QuickQuery::label).toList();
        List<String> wanted = names == null ? known : names;
        if (wanted.isEmpty() || !known.containsAll(wanted)) {
            throw new ParameterException(spec.commandLine(), "--queries takes any of " + String.join(", ", known));
        }
        queries.removeIf(query -> !wanted.contains(query.label()));
        return queries;
    }
}
