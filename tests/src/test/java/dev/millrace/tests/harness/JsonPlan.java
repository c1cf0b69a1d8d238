package dev.millrace.tests.harness;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import dev.millrace.planner.expression.Lists;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** An object in the JSON of EXPLAIN MILLRACE, read by a strict parser. A path is member names separated by dots. */
public record JsonPlan(JsonObject json) {
    private static final Gson STRICT =
            new GsonBuilder().setStrictness(Strictness.STRICT).create();

    /** @param view such as ANALYZE; may be empty */
    public static JsonPlan of(Connection millrace, String view, String query) throws SQLException {
        JsonPlan plan = parse(Sql.firstColumn(millrace, "EXPLAIN MILLRACE " + view + " FORMAT JSON " + query)
                .get(0));
        assertFalse(plan.toString().contains("internal error"), plan::toString);
        return plan;
    }

    public static JsonPlan parse(String text) {
        return new JsonPlan(STRICT.fromJson(text, JsonObject.class));
    }

    public boolean has(String path) {
        return find(path) != null;
    }

    public String text(String path) {
        return get(path).getAsString();
    }

    public double number(String path) {
        return get(path).getAsDouble();
    }

    public List<String> texts(String path) {
        return Lists.map(get(path).getAsJsonArray().asList(), JsonElement::getAsString);
    }

    public List<JsonPlan> objects(String path) {
        return Lists.map(get(path).getAsJsonArray().asList(), element -> new JsonPlan(element.getAsJsonObject()));
    }

    /** All operators of the member {@code plan}, parents first. */
    public List<JsonPlan> operators() {
        return new JsonPlan(get("plan").getAsJsonObject()).subtree().toList();
    }

    /** The first of them whose name and detail start with the text. */
    public JsonPlan operator(String start) {
        return operators().stream()
                .filter(operator -> operator.line().startsWith(start))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + start + " in " + json));
    }

    public String line() {
        return (text("operator") + " " + text("detail")).strip();
    }

    private Stream<JsonPlan> subtree() {
        return Stream.concat(Stream.of(this), objects("inputs").stream().flatMap(JsonPlan::subtree));
    }

    private JsonElement get(String path) {
        JsonElement found = find(path);
        assertNotNull(found, () -> "no " + path + " in " + json);
        return found;
    }

    private JsonElement find(String path) {
        JsonElement element = json;
        for (String name : path.split("\\.", -1)) {
            element = element == null ? null : element.getAsJsonObject().get(name);
        }
        return element;
    }
}
