package dev.millrace.bench.app;

import dev.millrace.bench.database.DuckDb;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.measure.Answer;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.QueryTimer;
import dev.millrace.cli.measure.Routing;
import dev.millrace.cli.measure.Time;
import dev.millrace.cli.workload.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a person at a SQL tool does: a new JVM opens a database, and runs some queries once each. Opening is charged to the
 * first of them.
 *
 * @param file H2's database without its suffix, or DuckDB's
 * @param setting Millrace's threads, or DuckDB's jar
 * @param capSeconds 0 for none
 */
public record Sitting(Side side, Path file, String setting, int capSeconds, String workload, List<String> queries) {
    private static final int FIXED_ARGUMENTS = 5;
    private static final String RESULT = "result\t";
    private static final String STOPPED = "stopped";

    /** Who answers. */
    public enum Side {
        H2,
        MILLRACE,
        DUCKDB
    }

    /** One query. Unless it was stopped, its digest is of all cells in their order. */
    public record Run(Time time, String digest, String route) {}

    /** In the new JVM. */
    public static void main(String[] arguments) throws SQLException, IOException, BadInputException {
        new Sitting(
                        Side.valueOf(arguments[0]),
                        Path.of(arguments[1]),
                        arguments[2],
                        Integer.parseInt(arguments[3]),
                        arguments[4],
                        List.of(arguments).subList(FIXED_ARGUMENTS, arguments.length))
                .sit(new PrintWriter(System.out, true, StandardCharsets.UTF_8));
    }

    /** Starts a JVM with this one's class path and heap, and returns a run for each query. */
    public List<Run> inNewJvm() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + Runtime.getRuntime().maxMemory(),
                "-cp",
                System.getProperty("java.class.path"),
                Sitting.class.getName()));
        command.addAll(List.of(side.name(), file.toString(), setting, Integer.toString(capSeconds), workload));
        command.addAll(queries);
        Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (BufferedReader output = child.inputReader(StandardCharsets.UTF_8)) {
            List<String> lines = output.lines().toList();
            List<Run> runs = lines.stream()
                    .filter(line -> line.startsWith(RESULT))
                    .map(line -> line.split("\t", -1))
                    .map(cells ->
                            new Run(new Time(Long.parseLong(cells[1]), cells[2].equals(STOPPED)), cells[2], cells[3]))
                    .toList();
            if (runs.size() < queries.size()) {
                throw new IOException("The JVM for " + side + " failed:\n" + String.join("\n", lines));
            }
            return runs;
        } finally {
            child.destroy();
        }
    }

    private void sit(PrintWriter out) throws SQLException, IOException, BadInputException {
        Workload application = Applications.named(workload);
        List<List<@Nullable Object>> values = new ArrayList<>();
        try (Connection scratch = DriverManager.getConnection("jdbc:h2:mem:")) {
            for (String name : queries) {
                values.add(application.query(name).values(0, scratch));
            }
        }
        List<String> results = new ArrayList<>();
        long start = System.nanoTime();
        try (Connection connection = connect();
                QueryTimer timer = new QueryTimer(connection, capSeconds)) {
            long opening = System.nanoTime() - start;
            for (String name : queries) {
                Query query = application.query(name);
                Optional<QueryTimer.Run> run =
                        timer.run(side == Side.DUCKDB ? query.peerSql() : query.sql(), values.get(results.size()));
                long nanos = run.map(QueryTimer.Run::nanos).orElse(TimeUnit.SECONDS.toNanos(capSeconds));
                results.add(RESULT + (nanos + (results.isEmpty() ? opening : 0)) + "\t"
                        + run.map(finished -> digest(finished.answer())).orElse(STOPPED) + "\t"
                        + (side == Side.MILLRACE
                                ? Routing.ofLastQuery(connection).route()
                                : ""));
            }
        }
        // The JVM is ended once they have been read, so the database must be closed by then.
        results.forEach(out::println);
    }

    private Connection connect() throws SQLException, IOException, BadInputException {
        return switch (side) {
            case H2 -> DriverManager.getConnection("jdbc:h2:" + file);
            case MILLRACE -> DriverManager.getConnection("jdbc:millrace:h2:" + file + ";millrace.threads=" + setting);
            case DUCKDB -> DuckDb.open(Path.of(setting), file.toString()).computingAsH2();
        };
    }

    private static String digest(Answer answer) {
        long hash = answer.columns().toString().hashCode();
        for (List<@Nullable Object> row : answer.rows()) {
            hash = 31 * hash + Arrays.deepToString(row.toArray()).hashCode();
        }
        return answer.rows().size() + " rows, " + hash;
    }
}
