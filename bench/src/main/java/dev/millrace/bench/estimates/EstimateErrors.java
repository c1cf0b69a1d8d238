package dev.millrace.bench.estimates;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.millrace.cli.measure.Query;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects, from EXPLAIN MILLRACE ANALYZE, the factor by which each operator's estimate is too high or too low. That is the
 * q-error, which is 1 for an exact estimate.
 */
public final class EstimateErrors {
    /** The operators whose rows have to be guessed. */
    public static final List<String> OPERATORS = List.of("Filter", "Join", "Aggregate");

    private static final Set<String> READ_ALL = Set.of("Aggregate", "Distinct", "Sort", "TopN", "Window");

    private final Map<String, List<Double>> errors = new HashMap<>();

    /** The errors of one kind of operator. */
    public record Summary(int count, double median, double percentile95, double worst) {
        static Summary of(List<Double> errors) {
            List<Double> sorted = errors.stream().sorted().toList();
            int count = sorted.size();
            return new Summary(count, rank(sorted, 0.5), rank(sorted, 0.95), sorted.get(count - 1));
        }

        private static double rank(List<Double> sorted, double share) {
            return sorted.get((int) Math.ceil(share * sorted.size()) - 1);
        }
    }

    /** Puts a connection in the engine, without dynamic filters: they remove rows which the estimates rightly include. */
    public static void prepare(Connection millrace) throws SQLException {
        try (Statement statement = millrace.createStatement()) {
            statement.execute("SET MILLRACE mode = 'engine'");
            statement.execute("SET MILLRACE disable = 'AddDynamicFilters,PredicateTransfer'");
        }
    }

    /** Runs a query, with the values of its first run. */
    public void add(Query query, Connection millrace, Connection h2) throws SQLException {
        try (PreparedStatement explain =
                millrace.prepareStatement("EXPLAIN MILLRACE ANALYZE FORMAT JSON " + query.sql())) {
            List<@Nullable Object> values = query.values(1, h2);
            for (int index = 0; index < values.size(); index++) {
                explain.setObject(index + 1, values.get(index));
            }
            try (ResultSet result = explain.executeQuery()) {
                result.next();
                JsonObject report = JsonParser.parseString(result.getString(1)).getAsJsonObject();
                if (report.has("plan")) {
                    add(report.getAsJsonObject("plan"), false);
                }
            }
        }
    }

    /** Nothing if no such operator has run. */
    public Optional<Summary> of(String operator) {
        return Optional.ofNullable(errors.get(operator)).map(Summary::of);
    }

    /** @param belowLimit whether a limit may have stopped it, which hides how many rows there would have been */
    private void add(JsonObject operator, boolean belowLimit) {
        String name = operator.get("operator").getAsString();
        JsonObject actual = operator.getAsJsonObject("actual");
        boolean isCertain = name.equals("Aggregate")
                && !operator.get("detail").getAsString().contains(" by ");
        if (actual != null && actual.has("rows") && !isCertain && !belowLimit) {
            double estimated = Math.max(1, operator.get("estimatedRows").getAsDouble());
            double rows = Math.max(1, actual.get("rows").getAsDouble());
            errors.computeIfAbsent(name, absent -> new ArrayList<>()).add(Math.max(estimated / rows, rows / estimated));
        }
        boolean mayStop = name.endsWith("Limit") || (belowLimit && !READ_ALL.contains(name));
        for (JsonElement input : operator.getAsJsonArray("inputs")) {
            add(input.getAsJsonObject(), mayStop);
        }
    }
}
