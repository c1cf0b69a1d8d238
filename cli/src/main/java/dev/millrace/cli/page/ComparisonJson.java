package dev.millrace.cli.page;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.millrace.cli.compare.Outcome;
import dev.millrace.cli.compare.Summary;
import dev.millrace.cli.compare.TimePair;
import dev.millrace.cli.measure.Time;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The findings of {@code millrace compare} as JSON, for a file and for the page. docs/cli.md lists the members. */
public final class ComparisonJson {
    private ComparisonJson() {}

    public static String text(String source, List<String> method, Summary summary) {
        return new GsonBuilder()
                        .setPrettyPrinting()
                        .disableHtmlEscaping()
                        .create()
                        .toJson(of(source, method, summary)) + "\n";
    }

    static JsonObject of(String source, List<String> method, Summary summary) {
        JsonObject json = new JsonObject();
        json.addProperty("source", source);
        json.addProperty(
                "method",
                Stream.concat(method.stream(), summary.remarks().stream()).collect(Collectors.joining(" ")));
        json.addProperty("answers", summary.answers());
        summary.totals().ifPresent(totals -> json.add("totals", totals(totals)));
        JsonArray statements = new JsonArray();
        summary.outcomes().forEach(outcome -> statements.add(statement(outcome)));
        json.add("statements", statements);
        return json;
    }

    private static JsonObject totals(Summary.Totals totals) {
        JsonObject json = new JsonObject();
        json.addProperty("queries", totals.queries());
        json.add("first", total(totals.first()));
        json.add("warm", total(totals.warm()));
        return json;
    }

    private static JsonObject total(Summary.Total total) {
        JsonObject json = pair(total.sums());
        json.addProperty("rated", total.rated());
        json.addProperty("meanSpeedup", total.meanSpeedup());
        return json;
    }

    private static JsonObject statement(Outcome outcome) {
        JsonObject json = new JsonObject();
        json.addProperty("line", outcome.statement().line());
        json.addProperty("name", outcome.name());
        json.addProperty("sql", outcome.shownSql());
        json.addProperty("answer", outcome.verdict().kind().label());
        json.addProperty("detail", outcome.verdict().detail());
        outcome.times().ifPresent(times -> {
            json.add("first", pair(times.first()));
            json.add("warm", pair(times.warm()));
            times.rows().ifPresent(rows -> json.addProperty("rows", rows));
            json.addProperty("route", times.routing().route());
            json.addProperty("reason", times.routing().reason());
        });
        return json;
    }

    private static JsonObject pair(TimePair pair) {
        JsonObject json = new JsonObject();
        json.add("h2", time(pair.h2()));
        json.add("millrace", time(pair.millrace()));
        json.addProperty("speedup", pair.speedup());
        return json;
    }

    private static JsonObject time(Time time) {
        JsonObject json = new JsonObject();
        json.addProperty("ms", time.nanos() / 1e6);
        json.addProperty("capped", time.capped());
        json.addProperty("text", time.toString());
        return json;
    }
}
