package dev.millrace.bench.command;

import dev.millrace.bench.slow.SlowShape;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.LoopbackServer;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Measurement;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.Scoreboard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench slow}. */
@Command(
        name = "slow",
        sortOptions = false,
        description =
                "Times query shapes that H2's users report as slow, in H2 and in Millrace, and compares the answers.")
final class SlowCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(names = "--tcp", description = "Connect through an H2 server, which is started on the loopback interface.")
    boolean tcp;

    @Option(
            names = "--queries",
            paramLabel = "NAME",
            split = ",",
            description = "The shapes to run, such as limit-over-view (default: all).")
    @Nullable
    List<String> names;

    @Mixin
    BenchOptions options = new BenchOptions();

    @Override
    public Integer call() throws SQLException, IOException {
        List<Query> queries = selectedNames().stream()
                .map(name -> SlowShape.named(name).query())
                .toList();
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut());
                LoopbackServer server = tcp ? LoopbackServer.start() : null) {
            try (ScratchDatabase empty = options.openDatabase(server)) {
                Environment.describe(empty).forEach(terminal::line);
            }
            terminal.line("Each shape has a new database " + (options.inMemory() ? "in memory" : "in a temporary file")
                    + (tcp ? ", behind a TCP server in this JVM." : "."));
            terminal.blankLine();
            options.legend().forEach(terminal::line);
            terminal.blankLine();

            Scoreboard scoreboard = new Scoreboard(terminal, queries);
            scoreboard.run((query, status) -> measure(SlowShape.named(query.name()), server, status));
            scoreboard.printGeomeans();
            terminal.blankLine();
            terminal.line("Routes:");
            scoreboard.printRoutes();
            terminal.blankLine();
            return scoreboard.printVerdict();
        }
    }

    private Measurement measure(SlowShape shape, @Nullable LoopbackServer server, Consumer<String> status)
            throws SQLException {
        status.accept("loading");
        try (ScratchDatabase database = options.openDatabase(server)) {
            return options.sideBySide(database).measure(shape.load(database.h2()), status);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> selectedNames() {
        if (names == null) {
            return SlowShape.NAMES;
        }
        if (names.isEmpty() || !SlowShape.NAMES.containsAll(names)) {
            throw new ParameterException(
                    spec.commandLine(), "--queries takes any of " + String.join(", ", SlowShape.NAMES));
        }
        return names.stream().distinct().toList();
    }
}
