package dev.millrace.bench.functions;

import dev.millrace.cli.measure.Query;
import dev.millrace.cli.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One expression, and the use in which it is timed.
 *
 * @param peerExpression the same in DuckDB's dialect
 */
public record FunctionCase(Use use, String expression, String peerExpression) {
    /** The queries around an expression. Each has few rows, so that fetching them does not count. */
    public enum Use {
        VALUE("values", "SELECT MAX({expression}) FROM {table}"),
        FILTER("filters", "SELECT COUNT(*) FROM {table} WHERE {expression}"),
        AGGREGATE("aggregates", "SELECT store, {expression} FROM {table} GROUP BY store ORDER BY store"),
        WINDOW("windows", "SELECT MAX(w) FROM (SELECT {expression} AS w FROM {table}) s"),
        GROUP("keys", "SELECT COUNT(*), MAX(n) FROM (SELECT COUNT(*) AS n FROM {table} GROUP BY {expression}) s"),
        JOIN(
                "keys",
                "SELECT COUNT(*) FROM {table} WHERE {expression} IN (SELECT {expression} FROM {table} WHERE store < 5)"),
        SORT("keys", "SELECT id FROM {table} ORDER BY {expression}, id OFFSET {most} ROWS");

        private final String section;
        private final String template;

        Use(String section, String template) {
            this.section = section;
            this.template = template;
        }
    }

    /** Those of {@code cases.txt}. */
    public static List<FunctionCase> all() {
        List<FunctionCase> cases = new ArrayList<>();
        String section = "";
        for (String line : lines("cases.txt")) {
            if (line.startsWith("[")) {
                section = line;
                continue;
            }
            String[] spellings = line.split(" => ", 2);
            for (Use use : Use.values()) {
                if (section.equals("[" + use.section + "]")) {
                    cases.add(new FunctionCase(use, spellings[0], spellings[spellings.length - 1]));
                }
            }
        }
        return cases;
    }

    /** The lines of a resource, without blank ones and comments. */
    static List<String> lines(String file) {
        return Workload.resource(FunctionCase.class, file)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
    }

    public String name() {
        return use.name().toLowerCase(Locale.ROOT) + ": " + expression;
    }

    Query query(FactTable table) {
        String template =
                use.template.replace("{table}", table.name()).replace("{most}", String.valueOf(table.rows() - 10));
        return new Query(
                name(),
                template.replace("{expression}", expression),
                Query.TOTAL_ORDER,
                template.replace("{expression}", peerExpression),
                "");
    }
}
