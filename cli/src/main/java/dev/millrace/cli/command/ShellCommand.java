package dev.millrace.cli.command;

import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.DatabaseUrl;
import dev.millrace.cli.database.UserDatabase;
import dev.millrace.cli.database.UserDatabase.Access;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.input.ScriptStatement;
import dev.millrace.cli.input.SqlSource;
import dev.millrace.cli.shell.Prompt;
import dev.millrace.cli.shell.StatementRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code millrace shell}: SQL at a prompt, or from arguments, files or a pipe. */
@Command(
        name = "shell",
        description = "Runs SQL through Millrace, and shows each query's time and route.",
        footer = DatabaseOptions.FOOTER)
public final class ShellCommand implements Callable<Integer> {
    private static final String HISTORY_VARIABLE = "MILLRACE_HISTORY";

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Mixin
    DatabaseOptions options = new DatabaseOptions();

    /** A group, so that the order of the options is kept. */
    @ArgGroup(multiplicity = "0..*")
    List<Script> scripts = new ArrayList<>();

    @Option(names = "--create", description = "Create the database if it does not exist.")
    boolean create;

    /** One -e or -f. */
    static final class Script {
        @Option(
                names = {"-e", "--execute"},
                paramLabel = "SQL",
                description = "Run these statements instead of prompting.")
        String sql = "";

        @Option(
                names = {"-f", "--file"},
                paramLabel = "FILE",
                description = "Run the statements of this UTF-8 file instead of prompting.")
        @Nullable
        Path file;
    }

    ShellCommand() {}

    @Override
    public Integer call() throws BadInputException, SQLException, IOException {
        DatabaseUrl url = options.url();
        List<SqlSource> sources = new ArrayList<>();
        for (Script script : scripts) {
            sources.add(script.file == null ? SqlSource.ofArgument("-e", script.sql) : SqlSource.ofFile(script.file));
        }
        try (UserDatabase database = options.open(url, create ? Access.CREATE : Access.WRITE)) {
            if (sources.isEmpty() && Terminal.console().isPresent()) {
                prompt(database);
                return ExitCode.OK;
            }
            if (sources.isEmpty()) {
                sources.add(SqlSource.ofBytes("standard input", System.in.readAllBytes()));
            }
            runAll(sources, database);
            return ExitCode.OK;
        }
    }

    /** Stops at the first error: later statements may rely on the one that failed. */
    private void runAll(List<SqlSource> sources, UserDatabase database) throws BadInputException, SQLException {
        List<List<ScriptStatement>> statements = new ArrayList<>();
        for (SqlSource source : sources) {
            statements.add(source.statements(database.quoting()));
        }
        StatementRunner runner =
                new StatementRunner(database, spec.commandLine().getOut());
        for (int index = 0; index < sources.size(); index++) {
            for (ScriptStatement statement : statements.get(index)) {
                try {
                    runner.run(statement);
                } catch (SQLException e) {
                    String place = sources.get(index).name() + ", line " + statement.line();
                    throw new SQLException(place + ": " + e.getMessage(), e.getSQLState(), e);
                }
            }
        }
        if (runner.hasUncommittedChanges()) {
            throw new SQLException("The last transaction has no COMMIT, and is rolled back.");
        }
    }

    private static void prompt(UserDatabase database) throws IOException, SQLException {
        String chosen = System.getenv(HISTORY_VARIABLE);
        Path history = chosen != null ? Path.of(chosen) : Path.of(System.getProperty("user.home"), ".millrace_history");
        try (org.jline.terminal.Terminal terminal =
                TerminalBuilder.builder().system(true).dumb(true).build()) {
            new Prompt(database, terminal, history).run();
        }
    }
}
