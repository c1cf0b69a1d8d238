package dev.millrace.bench.tpch;

import dev.millrace.cli.measure.Query;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The 22 queries that ship with the generator, translated from Trino's dialect. */
public final class TpchQueries {
    public static final int COUNT = 22;

    private static final int QUERY_WITH_VIEW = 15;
    private static final Pattern ORDER_BY = Pattern.compile("(?is)ORDER\\s+BY\\s+(.*?)(?:\\s+LIMIT\\s+\\d+)?$");

    private TpchQueries() {}

    /** Counts from 1. */
    public static Query query(int number) {
        List<String> statements = statements(number);
        String sql = statements.get(statements.size() - 1);
        return new Query("q" + number, sql, sortColumns(sql));
    }

    /** Creates the view that q15 reads. */
    static String createView() {
        return statements(QUERY_WITH_VIEW).get(0);
    }

    private static List<String> statements(int number) {
        String script = resource("queries/q" + number + ".sql")
                .replaceAll("(?m)^--.*$", "")
                // VALUE is a keyword in H2.
                .replaceAll("\\bvalue\\b", "\"VALUE\"")
                .replaceAll("\\bdecimal '([^']*)'", "$1")
                .replaceAll("\\bdate\\(('[^']*')\\)", "DATE $1");
        return Arrays.stream(script.split(";"))
                .map(String::strip)
                .filter(statement -> !statement.isEmpty())
                .toList();
    }

    /** These queries have at most one ORDER BY, which names result columns only. */
    private static List<String> sortColumns(String sql) {
        Matcher orderBy = ORDER_BY.matcher(sql);
        if (!orderBy.find()) {
            return List.of();
        }
        return Arrays.stream(orderBy.group(1).split(","))
                .map(item -> item.replaceAll("(?i)\\s+(ASC|DESC)\\b|\"", "").strip())
                .toList();
    }

    private static String resource(String name) {
        try (InputStream in = TpchTable.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IllegalArgumentException("TPC-H has no " + name);
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
