package dev.millrace.cli.command;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.Heap;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.Measurement;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.Routing;
import dev.millrace.cli.measure.SideBySide;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.ExitCode;

/** Measures queries, and prints a row for each as soon as it is done. A query that fails does not stop the others. */
final class Scoreboard {
    private static final String GEOMEAN = "geomean";

    private final Terminal terminal;
    private final List<Query> queries;
    private final TextTable table;
    private final List<Measurement> measurements = new ArrayList<>();
    private final Map<Routing, List<String>> routes = new LinkedHashMap<>();
    private final List<String> problems = new ArrayList<>();

    /** As {@link SideBySide#measure}, for queries that do not share a database. */
    interface Measurer {
        Measurement measure(Query query, Consumer<String> status) throws SQLException;
    }

    Scoreboard(Terminal terminal, List<Query> queries) {
        this.terminal = terminal;
        this.queries = queries;
        int longest =
                queries.stream().mapToInt(query -> query.name().length()).max().orElse(0);
        this.table = new TextTable(
                Column.left("query", Math.max(longest, GEOMEAN.length())),
                Column.right("H2", 11),
                Column.right("first", 9),
                Column.right("warm", 9),
                Column.right("H2/warm", 9),
                Column.right("rows", 6),
                Column.left("route", 9),
                Column.left("answer", 6));
    }

    void run(SideBySide sideBySide) throws SQLException {
        run(sideBySide::measure);
    }

    void run(Measurer measurer) throws SQLException {
        terminal.line(table.heading());
        terminal.line(table.rule());
        for (Query query : queries) {
            try {
                add(query, measurer.measure(query, status -> terminal.status(query.name() + ": " + status)));
            } catch (SQLException e) {
                if (Heap.ranOut(e)) {
                    throw e;
                }
                problems.add(query.name() + " failed: " + e.getMessage());
                terminal.line(table.row(query.name(), "-", "-", "-", "-", "-", "-", "FAILED"));
            }
        }
    }

    void printGeomeans() {
        if (measurements.isEmpty()) {
            return;
        }
        String bound = bound(cappedCount() > 0);
        terminal.line(table.rule());
        terminal.line(table.row(
                GEOMEAN,
                bound + Figures.millis(Averages.geometricMean(measurements, Measurement::h2Nanos)),
                Figures.millis(Averages.geometricMean(measurements, Measurement::firstNanos)),
                Figures.millis(Averages.geometricMean(measurements, Measurement::warmNanos)),
                bound + Figures.ratio(Averages.geometricMean(measurements, Measurement::speedup))));
        if (measurements.size() < queries.size()) {
            terminal.line("The geomeans leave out the queries that failed.");
        }
    }

    /** The most common route and reason stand for all queries that are not named. */
    void printRoutes() {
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
    int printVerdict() {
        problems.forEach(terminal::line);
        long agreeing = measurements.stream()
                .filter(measurement ->
                        !measurement.h2Capped() && measurement.difference().isEmpty())
                .count();
        terminal.line(agreeing + " of " + queries.size()
                + " answers are the same as H2's in values, order, Java classes and decimal scales.");
        if (cappedCount() > 0) {
            terminal.line("H2 reached the cap on " + cappedCount()
                    + ": those answers are unchecked, and figures marked > are lower bounds.");
        }
        return problems.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void add(Query query, Measurement measurement) {
        measurements.add(measurement);
        routes.computeIfAbsent(measurement.routing(), routing -> new ArrayList<>())
                .add(query.name());
        measurement.difference().ifPresent(text -> problems.add(query.name() + " differs: " + text));
        String bound = bound(measurement.h2Capped());
        terminal.line(table.row(
                query.name(),
                bound + Figures.millis(measurement.h2Nanos()),
                Figures.millis(measurement.firstNanos()),
                Figures.millis(measurement.warmNanos()),
                bound + Figures.ratio(measurement.speedup()),
                Figures.count(measurement.rowCount()),
                measurement.routing().route(),
                verdict(measurement)));
    }

    private long cappedCount() {
        return measurements.stream().filter(Measurement::h2Capped).count();
    }

    private static String verdict(Measurement measurement) {
        if (measurement.difference().isPresent()) {
            return "DIFFERS";
        }
        return measurement.h2Capped() ? "unchecked" : "same";
    }

    private static String bound(boolean lower) {
        return lower ? ">" : "";
    }
}
