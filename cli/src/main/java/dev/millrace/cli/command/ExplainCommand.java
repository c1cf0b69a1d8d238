package dev.millrace.cli.command;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Messages;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.database.DatabaseUrl;
import dev.millrace.cli.database.UserDatabase;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.input.Quoting;
import dev.millrace.cli.input.ScriptStatement;
import dev.millrace.cli.input.SqlSource;
import dev.millrace.cli.page.PlanFetcher;
import dev.millrace.cli.page.PlanPage;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace explain}: one query's plan, as text or as a page. */
@Command(
        name = "explain",
        description = "Shows where a query runs and why, as text or as a diagram. Changes no data.",
        footer = DatabaseOptions.FOOTER,
        preprocessor = ExplainCommand.LeadingComment.class)
public final class ExplainCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Mixin
    DatabaseOptions options = new DatabaseOptions();

    @Parameters(index = "1", arity = "0..1", paramLabel = "SQL", description = "The query, in quotes.")
    @Nullable
    String sql;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the query from this UTF-8 file instead.")
    @Nullable
    Path file;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            converter = Converters.HtmlFile.class,
            description = "Write a page with the plan as a diagram, and its rewrites step by step.")
    @Nullable
    Path html;

    @Option(
            names = "--analyze",
            negatable = true,
            description = "Run the query, for actual rows and times (default: only with --html).")
    @Nullable
    Boolean analyze;

    @Option(
            names = "--cap",
            paramLabel = "SECONDS",
            converter = Converters.Seconds.class,
            description = "Stop the query after this long, and show only estimates; 0 for no cap"
                    + " (default: ${DEFAULT-VALUE}).")
    int capSeconds = 30;

    /** Keeps a query that starts with a comment from being taken for an option. */
    static final class LeadingComment implements IParameterPreprocessor {
        @Override
        public boolean preprocess(
                Stack<String> arguments, CommandSpec command, ArgSpec argument, Map<String, Object> info) {
            arguments.replaceAll(text -> text.startsWith("--") && text.contains("\n") ? " " + text : text);
            return false;
        }
    }

    ExplainCommand() {}

    @Override
    public Integer call() throws BadInputException, SQLException, IOException {
        DatabaseUrl url = options.url();
        SqlSource source = source();
        try (UserDatabase database = options.open(url, UserDatabase.Access.READ);
                Terminal terminal = Terminal.of(spec.commandLine().getOut())) {
            ScriptStatement query = onlyQuery(source, database.quoting());
            boolean run = Objects.requireNonNullElse(analyze, html != null);
            PlanFetcher.Runs runs = run ? PlanFetcher.Runs.WARMED_UP : PlanFetcher.Runs.NONE;
            PlanFetcher fetcher = new PlanFetcher(database, capSeconds);
            terminal.status(run ? "Running the query" : "Planning the query");
            PlanFetcher.Explained explained = html == null ? fetcher.text(query, runs) : fetcher.json(query, runs);
            if (html == null) {
                terminal.line(Messages.printable(explained.plan().stripTrailing()));
                explained
                        .firstRunNanos()
                        .ifPresent(nanos -> terminal.line("\nThis was the second run. The first, on a cold JVM, took "
                                + Figures.millis((double) nanos) + "."));
            } else {
                PlanPage.of(database, query, explained, fetcher.rewrites(query)).writeTo(html);
                terminal.line("The plan is in " + html);
            }
            PrintWriter err = spec.commandLine().getErr();
            explained.notes().forEach(note -> err.println("millrace: " + Messages.printable(note)));
            err.flush();
            return ExitCode.OK;
        }
    }

    private SqlSource source() throws BadInputException {
        if (sql != null && file == null) {
            return SqlSource.ofArgument("The SQL", sql);
        }
        if (sql == null && file != null) {
            return SqlSource.ofFile(file);
        }
        throw new BadInputException("Give the query after the URL, or in a file with -f, but not both.");
    }

    private static ScriptStatement onlyQuery(SqlSource source, Quoting quoting) throws BadInputException {
        List<ScriptStatement> statements = source.statements(quoting);
        if (statements.size() != 1) {
            throw new BadInputException(source.name() + " has " + statements.size() + " statements; give one query.");
        }
        ScriptStatement statement = statements.get(0);
        if (!statement.isQuery()) {
            throw new BadInputException(
                    source.name() + " is not a query: those start with SELECT, WITH, VALUES or TABLE."
                            + (statement.sql().matches("(?i)\\S+\\.sql") ? " A file is given with -f." : ""));
        }
        return statement;
    }
}
