package dev.millrace.bench.app;

import static java.util.Objects.requireNonNull;

import dev.millrace.bench.app.Sitting.Run;
import dev.millrace.bench.app.Sitting.Side;
import dev.millrace.bench.database.DuckDb;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.console.TextTable.Column;
import dev.millrace.cli.database.TemporaryDirectory;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Times an application's queries as they run once in new JVMs, and prints a row for each. */
public final class FirstRuns {
    private final Options options;
    private final Terminal terminal;
    private final TextTable table = new TextTable(
            Column.left("query", 30),
            Column.right("H2", 10),
            Column.right("Millrace", 10),
            Column.right("speed-up", 8),
            Column.right("DuckDB", 10),
            Column.left("route", 9),
            Column.left("answer", 9));

    /**
     * As the command's.
     *
     * @param alone whether each query has JVMs of its own
     * @param peerJar DuckDB's; null to leave it out
     */
    public record Options(
            Path directory,
            double scale,
            boolean alone,
            int threads,
            int h2CapSeconds,
            int timeoutSeconds,
            @Nullable Path peerJar) {}

    /** One query in each of the JVMs. */
    public record Result(
            String query, Run h2, Run millrace, @Nullable Run peer) {
        public boolean isWrong() {
            return millrace.time().capped()
                    || (!h2.time().capped() && !h2.digest().equals(millrace.digest()));
        }

        double speedup() {
            return h2.time().nanos() / millrace.time().nanos();
        }

        double shareOfPeer() {
            return millrace.time().nanos() / requireNonNull(peer).time().nanos();
        }
    }

    public FirstRuns(Options options, Terminal terminal) {
        this.options = options;
        this.terminal = terminal;
    }

    public List<Result> measure(Workload workload) throws SQLException, IOException, BadInputException {
        try (TemporaryDirectory directory = new TemporaryDirectory(options.directory())) {
            load(workload, directory.path());
            terminal.blankLine();
            terminal.line(table.heading());
            terminal.line(table.rule());
            List<String> all = workload.queries().stream().map(Query::name).toList();
            List<Result> results = new ArrayList<>();
            for (List<String> queries :
                    options.alone() ? all.stream().map(List::of).toList() : List.of(all)) {
                results.addAll(sit(workload.name(), queries, directory.path()));
            }
            return results;
        }
    }

    /** One line of geometric means. */
    public static String summary(String name, List<Result> results) {
        Result worst = Collections.min(results, Comparator.comparingDouble(Result::speedup));
        String line = name + ": run once, against H2 "
                + (results.stream().anyMatch(result -> result.h2().time().capped()) ? ">" : "")
                + Figures.ratio(Averages.geometricMean(results, Result::speedup)) + ", at worst "
                + Figures.closeRatio(worst.speedup()) + " (" + worst.query() + ")";
        return worst.peer() == null
                ? line
                : line + "; " + Figures.closeRatio(Averages.geometricMean(results, Result::shareOfPeer))
                        + " DuckDB's time";
    }

    private void load(Workload workload, Path directory) throws SQLException, IOException, BadInputException {
        terminal.blankLine();
        terminal.line("Loading " + workload.name() + " at scale " + Figures.plain(options.scale())
                + " into a temporary file");
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:" + file(directory, Side.H2))) {
            workload.load(h2, options.scale(), terminal);
            if (options.peerJar() != null) {
                terminal.status("  copying to DuckDB");
                try (DuckDb peer = DuckDb.open(
                        options.peerJar(), file(directory, Side.DUCKDB).toString())) {
                    peer.mirror(h2);
                }
            }
        }
    }

    private List<Result> sit(String workload, List<String> queries, Path directory) throws IOException {
        Map<Side, List<Run>> runs = new EnumMap<>(Side.class);
        for (Side side : Side.values()) {
            if (side != Side.DUCKDB || options.peerJar() != null) {
                terminal.status(queries.get(0) + (queries.size() > 1 ? " and the others: " : ": ") + side);
                String setting = String.valueOf(side == Side.DUCKDB ? options.peerJar() : options.threads());
                int cap = side == Side.H2 ? options.h2CapSeconds() : options.timeoutSeconds();
                runs.put(side, new Sitting(side, file(directory, side), setting, cap, workload, queries).inNewJvm());
            }
        }
        List<Result> results = new ArrayList<>();
        for (int index = 0; index < queries.size(); index++) {
            List<Run> peer = runs.get(Side.DUCKDB);
            results.add(new Result(
                    queries.get(index),
                    requireNonNull(runs.get(Side.H2)).get(index),
                    requireNonNull(runs.get(Side.MILLRACE)).get(index),
                    peer == null ? null : peer.get(index)));
            print(results.get(index));
        }
        return results;
    }

    private void print(Result result) {
        boolean capped = result.h2().time().capped();
        terminal.line(table.row(
                result.query(),
                result.h2().time().toString(),
                result.millrace().time().toString(),
                (capped ? ">" : "") + Figures.ratio(result.speedup()),
                result.peer() == null ? "-" : result.peer().time().toString(),
                result.millrace().route(),
                result.isWrong() ? "DIFFERS" : capped ? "unchecked" : "same"));
    }

    private static Path file(Path directory, Side side) {
        return directory.toAbsolutePath().resolve(side == Side.DUCKDB ? "peer.duckdb" : "data");
    }
}
