package dev.millrace.cli.page;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.millrace.cli.compare.Outcome;
import dev.millrace.cli.compare.Summary;
import dev.millrace.cli.console.Messages;
import dev.millrace.cli.database.UserDatabase;
import dev.millrace.cli.input.ScriptStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The report of {@code millrace compare}, which compare.js draws. */
public final class ComparisonPage {
    private static final Set<String> ROUTES_WITH_OPERATOR_FIGURES = Set.of("engine", "hybrid");

    private ComparisonPage() {}

    /** Runs once more each query that the engine ran, for its operators' rows and times. */
    public static Page of(
            UserDatabase database,
            String source,
            List<String> method,
            Summary summary,
            int capSeconds,
            Consumer<String> status)
            throws SQLException {
        JsonObject data = Page.dataOf(database);
        data.addProperty("source", source);
        data.addProperty(
                "method",
                String.join(" ", method)
                        + summary.remarkOnQuickQueries().map(" "::concat).orElse(""));
        data.addProperty("answers", summary.answers());
        summary.totals().ifPresent(totals -> data.add("totals", totals(totals)));

        PlanFetcher fetcher = new PlanFetcher(database, capSeconds);
        JsonArray statements = new JsonArray();
        for (Outcome outcome : summary.outcomes()) {
            status.accept("line " + outcome.statement().line() + ": explaining");
            JsonObject statement = statement(outcome);
            outcome.times().ifPresent(times -> {
                addTimes(statement, times);
                addPlan(statement, outcome.statement(), times, fetcher);
            });
            statements.add(statement);
        }
        data.add("statements", statements);
        return new Page("compare.js", data);
    }

    private static void addPlan(JsonObject json, ScriptStatement query, Outcome.Times times, PlanFetcher fetcher) {
        boolean analyze = !times.warm().capped()
                && ROUTES_WITH_OPERATOR_FIGURES.contains(times.routing().route());
        List<String> notes;
        try {
            PlanFetcher.Explained explained =
                    fetcher.json(query, analyze ? PlanFetcher.Runs.ONCE : PlanFetcher.Runs.NONE);
            json.add("explained", JsonParser.parseString(explained.plan()));
            notes = explained.notes();
        } catch (SQLException e) {
            notes = List.of("There is no plan: " + Messages.of(e));
        }
        json.add("notes", new Gson().toJsonTree(notes));
    }

    private static JsonObject totals(Summary.Totals totals) {
        JsonObject json = new JsonObject();
        json.addProperty("queries", totals.queries());
        json.add("h2", time(totals.h2()));
        json.add("first", time(totals.first()));
        json.add("warm", time(totals.warm()));
        json.addProperty("speedup", totals.speedup());
        json.addProperty("rated", totals.rated());
        json.addProperty("meanSpeedup", totals.meanSpeedup());
        return json;
    }

    private static JsonObject statement(Outcome outcome) {
        JsonObject json = new JsonObject();
        json.addProperty("line", outcome.statement().line());
        json.addProperty("name", outcome.name());
        json.addProperty("sql", outcome.shownSql());
        json.addProperty("answer", outcome.verdict().kind().label());
        json.addProperty("detail", outcome.verdict().detail());
        return json;
    }

    private static void addTimes(JsonObject json, Outcome.Times times) {
        json.add("h2", time(times.h2()));
        json.add("first", time(times.first()));
        json.add("warm", time(times.warm()));
        json.addProperty("speedup", times.speedupText());
        times.rows().ifPresent(rows -> json.addProperty("rows", rows));
        json.addProperty("route", times.routing().route());
        json.addProperty("reason", times.routing().reason());
    }

    private static JsonObject time(Outcome.Time time) {
        JsonObject json = new JsonObject();
        json.addProperty("ms", time.nanos() / 1e6);
        json.addProperty("text", time.toString());
        return json;
    }
}
