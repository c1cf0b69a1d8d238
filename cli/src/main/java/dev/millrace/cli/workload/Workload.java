package dev.millrace.cli.workload;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.console.TextTable;
import dev.millrace.cli.measure.Query;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An application's database and reports, from two scripts in which each statement ends with a semicolon and a line break.
 * The first makes the tables, with the {@link Generators} and the variable {@code @scale}. In the second, each query
 * has an ORDER BY without ties, and these comments above it: {@code -- name:}, and perhaps {@code -- parameters:} and
 * {@code -- duckdb:}, as in {@link Query}.
 */
public record Workload(String name, List<String> setup, List<Query> queries) {
    public static final double MIN_SCALE = 0.001;
    public static final double MAX_SCALE = 100;

    /** A web shop as an ORM would create it, with 1.6 million rows at scale 1. */
    public static Workload shop() {
        return read(Workload.class, "shop");
    }

    /** From the resources {@code NAME-data.sql} and {@code NAME-queries.sql} beside a class. */
    public static Workload read(Class<?> neighbor, String name) {
        return new Workload(
                name,
                statements(neighbor, name + "-data.sql"),
                statements(neighbor, name + "-queries.sql").stream()
                        .map(Workload::parse)
                        .toList());
    }

    /** The text of a resource beside a class. */
    public static String resource(Class<?> neighbor, String file) {
        try (InputStream script = requireNonNull(neighbor.getResourceAsStream(file), file)) {
            return new String(script.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<String> statements(Class<?> neighbor, String file) {
        return List.of(resource(neighbor, file).split(";\\R"));
    }

    public Query query(String queryName) {
        return queries.stream()
                .filter(query -> query.name().equals(queryName))
                .findFirst()
                .orElseThrow();
    }

    /** Fills an empty database, and shows the size of each table. */
    public void load(Connection h2, double scale, Terminal terminal) throws SQLException {
        long start = System.nanoTime();
        List<String> script = new ArrayList<>(List.of("SET @scale = " + Figures.plain(scale)));
        script.addAll(setup);
        Generators.run(
                script, h2, sql -> terminal.status("  " + withoutComments(sql).replaceAll("(?s)\\(.*", "")));
        TextTable sizes = new TextTable(TextTable.Column.left("", 16), TextTable.Column.right("", 15));
        try (Statement statement = h2.createStatement();
                ResultSet tables = statement.executeQuery("SELECT LOWER(table_name), row_count_estimate"
                        + " FROM information_schema.tables WHERE table_schema = 'PUBLIC' ORDER BY 1")) {
            while (tables.next()) {
                terminal.line(sizes.row("  " + tables.getString(1), Figures.count(tables.getLong(2), "row")));
            }
        }
        terminal.line("  loaded and indexed in " + Figures.seconds((double) (System.nanoTime() - start)));
    }

    private static Query parse(String text) {
        String sql = withoutComments(text);
        return new Query(
                comment(text, "name").orElseThrow(),
                sql,
                Query.TOTAL_ORDER,
                comment(text, "duckdb").orElse(sql),
                comment(text, "parameters").orElse(""));
    }

    private static String withoutComments(String text) {
        return text.replaceAll("(?m)^--.*\\R", "").strip();
    }

    private static Optional<String> comment(String text, String key) {
        String prefix = "-- " + key + ": ";
        return text.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .findFirst();
    }
}
