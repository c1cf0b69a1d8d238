package dev.millrace.bench.command;

import dev.millrace.bench.app.Applications;
import dev.millrace.bench.estimates.EstimateErrors;
import dev.millrace.cli.command.Converters;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.workload.Workload;
import dev.millrace.planner.expression.Lists;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code millrace bench estimates}. */
@Command(
        name = "estimates",
        sortOptions = false,
        description = "Shows how far the estimated rows are from the real ones.")
final class EstimatesCommand implements Callable<Integer> {
    private static final TextTable TABLE = new TextTable(
            Column.left("workload", 8),
            Column.left("operator", 9),
            Column.right("count", 0),
            Column.right("median", 7),
            Column.right("95th", 9),
            Column.right("worst", 9));

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Option(
            names = "--scale",
            paramLabel = "N",
            converter = Converters.Scale.class,
            description = "Size of the data; 1 is about a million rows in each database (default: ${DEFAULT-VALUE}).")
    double scale = 0.2;

    @Override
    public Integer call() throws SQLException {
        try (Terminal terminal = Terminal.of(spec.commandLine().getOut())) {
            List<String> rows = new ArrayList<>();
            for (Workload workload : Lists.append(Applications.all(), Workload.read(EstimateErrors.class, "forum"))) {
                EstimateErrors errors = measure(workload, terminal);
                for (String operator : EstimateErrors.OPERATORS) {
                    errors.of(operator).ifPresent(summary -> rows.add(row(workload, operator, summary)));
                }
            }
            terminal.blankLine();
            terminal.line("The factor between an operator's estimated and real rows, either way; 1.00 is exact.");
            terminal.blankLine();
            terminal.line(TABLE.heading());
            terminal.line(TABLE.rule());
            rows.forEach(terminal::line);
            return 0;
        }
    }

    private EstimateErrors measure(Workload workload, Terminal terminal) throws SQLException {
        try (ScratchDatabase database =
                ScratchDatabase.inMemory(Runtime.getRuntime().availableProcessors())) {
            terminal.line("Loading " + workload.name() + " at scale " + Figures.plain(scale));
            workload.load(database.h2(), scale, terminal);
            EstimateErrors.prepare(database.millrace());
            EstimateErrors errors = new EstimateErrors();
            for (Query query : workload.queries()) {
                terminal.status("  " + query.name());
                errors.add(query, database.millrace(), database.h2());
            }
            return errors;
        }
    }

    private static String row(Workload workload, String operator, EstimateErrors.Summary errors) {
        return TABLE.row(
                workload.name(),
                operator,
                Integer.toString(errors.count()),
                factor(errors.median()),
                factor(errors.percentile95()),
                factor(errors.worst()));
    }

    private static String factor(double error) {
        return String.format(Locale.ROOT, "%,.2f", error);
    }
}
