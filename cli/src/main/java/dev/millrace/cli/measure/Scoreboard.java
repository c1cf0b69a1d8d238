package dev.millrace.cli.measure;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.Heap;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.ExitCode;

/** Measures queries, and prints a row for each as soon as it is done. A query that fails does not stop the others. */
public final class Scoreboard {
    private static final String GEOMEAN = "geomean";

    private final Terminal terminal;
    private final List<Query> queries;
    private final Set<Entrant> entrants;
    private final List<Figure> figures = new ArrayList<>();
    private final TextTable table;
    private final List<Measurement> measurements = new ArrayList<>();
    private final Map<Routing, List<String>> routes = new LinkedHashMap<>();
    private final List<String> failed = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    /** As {@link SideBySide#measure}, for queries that do not share a database. */
    public interface Measurer {
        Measurement measure(Query query, Consumer<String> status) throws SQLException;
    }

    /** @param isBound whether a query's figure is only a lower bound, as H2 reached the cap */
    private record Figure(
            Column column,
            ToDoubleFunction<Measurement> value,
            DoubleFunction<String> format,
            Predicate<Measurement> isBound) {
        Figure(String heading, int width, ToDoubleFunction<Measurement> value, DoubleFunction<String> format) {
            this(Column.right(heading, width), value, format, query -> false);
        }

        String geomean(List<Measurement> queries) {
            return (queries.stream().anyMatch(isBound) ? ">" : "")
                    + format.apply(Averages.geometricMean(queries, value));
        }
    }

    public Scoreboard(Terminal terminal, List<Query> queries) {
        this(terminal, queries, Set.of(Entrant.MILLRACE));
    }

    public Scoreboard(Terminal terminal, List<Query> queries, Set<Entrant> entrants) {
        this.terminal = terminal;
        this.queries = queries;
        this.entrants = entrants;
        figures.add(new Figure(
                Column.right("H2 first", 10),
                Measurement::h2FirstNanos,
                Figures::millis,
                Measurement::isH2FirstCapped));
        figures.add(new Figure("first", 9, Measurement::firstNanos, Figures::millis));
        figures.add(new Figure(
                Column.right("H2 warm", 10), Measurement::h2WarmNanos, Figures::millis, Measurement::isH2WarmCapped));
        figures.add(new Figure("warm", 9, Measurement::warmNanos, Figures::millis));
        figures.add(new Figure(
                Column.right("warm speed-up", 9), Measurement::speedup, Figures::ratio, Measurement::isH2WarmCapped));
        if (entrants.contains(Entrant.MILLRACE_ON_ONE_THREAD)) {
            figures.add(
                    new Figure("1 thread", 9, query -> query.nanos(Entrant.MILLRACE_ON_ONE_THREAD), Figures::millis));
            figures.add(new Figure("scaling", 7, Measurement::scaling, Figures::closeRatio));
        }
        if (entrants.contains(Entrant.DUCKDB)) {
            figures.add(new Figure("DuckDB", 9, query -> query.nanos(Entrant.DUCKDB), Figures::millis));
            figures.add(new Figure("warm/DuckDB", 11, Measurement::shareOfDuckDb, Figures::closeRatio));
        }
        int longest =
                queries.stream().mapToInt(query -> query.name().length()).max().orElse(0);
        List<Column> columns = new ArrayList<>(List.of(Column.left("query", Math.max(longest, GEOMEAN.length()))));
        figures.forEach(figure -> columns.add(figure.column()));
        columns.addAll(List.of(Column.right("rows", 6), Column.left("route", 9), Column.left("answer", 6)));
        this.table = new TextTable(columns);
    }

    /** Of the queries that did not fail. */
    public List<Measurement> measurements() {
        return List.copyOf(measurements);
    }

    /** The names of the queries that failed. */
    public List<String> failed() {
        return List.copyOf(failed);
    }

    public void run(SideBySide sideBySide) throws SQLException {
        run(sideBySide::measure);
    }

    public void run(Measurer measurer) throws SQLException {
        terminal.line(table.heading());
        terminal.line(table.rule());
        for (Query query : queries) {
            try {
                add(query, measurer.measure(query, status -> terminal.status(query.name() + ": " + status)));
            } catch (SQLException e) {
                if (Heap.ranOut(e)) {
                    throw e;
                }
                failed.add(query.name());
                problems.add(query.name() + " failed: " + e.getMessage());
                printRow(query.name(), figure -> "-", "-", "-", "FAILED");
            }
        }
    }

    public void printGeomeans() {
        if (measurements.isEmpty()) {
            return;
        }
        terminal.line(table.rule());
        printRow(GEOMEAN, figure -> figure.geomean(measurements));
        if (!failed.isEmpty()) {
            terminal.line("The geomeans leave out the queries that failed.");
        }
    }

    /** The most common route and reason stand for all queries that are not named. */
    public void printRoutes() {
        List<Map.Entry<Routing, List<String>>> groups = new ArrayList<>(routes.entrySet());
        groups.sort((left, right) -> left.getValue().size() - right.getValue().size());
        for (int index = 0; index < groups.size(); index++) {
            Routing routing = groups.get(index).getKey();
            List<String> names = groups.get(index).getValue();
            String subject = String.join(", ", names);
            if (index == groups.size() - 1 && names.size() > 1) {
                subject = index == 0 ? "all" : "the others";
            }
            terminal.line("  " + subject + ": " + routing.route() + " (" + routing.reason() + ")");
        }
    }

    /** Returns the exit code. */
    public int printVerdict() {
        problems.forEach(terminal::line);
        long agreeing = measurements.stream()
                .filter(measurement ->
                        measurement.hasAnswerOfH2() && measurement.difference().isEmpty())
                .count();
        terminal.line(agreeing + " of " + queries.size()
                + " answers are the same as H2's in values, order, Java classes and decimal scales.");
        boolean withDuckDb = entrants.contains(Entrant.DUCKDB);
        if (withDuckDb) {
            long confirmed = measurements.stream()
                    .filter(measurement -> measurement.difference().isEmpty())
                    .count();
            terminal.line(confirmed + " of " + queries.size() + " answers agree with DuckDB's in values and order.");
        }
        long capped = measurements.stream()
                .filter(measurement -> !measurement.hasAnswerOfH2())
                .count();
        if (capped > 0) {
            terminal.line("H2 reached the cap on " + capped + ": those answers are "
                    + (withDuckDb ? "checked by DuckDB alone" : "unchecked")
                    + ", and figures marked > are lower bounds.");
        }
        return problems.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void add(Query query, Measurement measurement) {
        measurements.add(measurement);
        routes.computeIfAbsent(measurement.routing(), routing -> new ArrayList<>())
                .add(query.name());
        measurement.difference().ifPresent(text -> problems.add(query.name() + " differs: " + text));
        printRow(
                query.name(),
                figure -> figure.geomean(List.of(measurement)),
                Figures.count(measurement.rowCount()),
                measurement.routing().route(),
                measurement.verdict());
    }

    private void printRow(String name, Function<Figure, String> cell, String... rest) {
        List<String> cells = new ArrayList<>(List.of(name));
        figures.forEach(figure -> cells.add(cell.apply(figure)));
        cells.addAll(List.of(rest));
        terminal.line(table.row(cells.toArray(String[]::new)));
    }
}
