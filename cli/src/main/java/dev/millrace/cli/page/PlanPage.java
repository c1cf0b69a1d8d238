package dev.millrace.cli.page;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.millrace.cli.database.UserDatabase;
import dev.millrace.cli.input.ScriptStatement;
import java.sql.SQLException;

/** The page of {@code millrace explain}, which explain.js draws. */
public final class PlanPage {
    private PlanPage() {}

    public static Page of(
            UserDatabase database, ScriptStatement query, PlanFetcher.Explained explained, String rewritesJson)
            throws SQLException {
        JsonObject rewrites = JsonParser.parseString(rewritesJson).getAsJsonObject();
        JsonObject data = Page.dataOf(database);
        data.addProperty("title", query.title());
        data.addProperty("sql", query.sql());
        data.add("notes", new Gson().toJsonTree(explained.notes()));
        data.add("explained", JsonParser.parseString(explained.plan()));
        explained.firstRunNanos().ifPresent(nanos -> data.addProperty("firstRunMs", (double) nanos / 1e6));
        data.add("rewrites", rewrites.get("rewrites"));
        return new Page("explain.js", data);
    }
}
