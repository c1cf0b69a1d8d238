package dev.millrace.cli.page;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.millrace.cli.database.UserDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.Base64;

/**
 * One HTML file with its styles, scripts and data inside. The user's text occurs only in the data, which the scripts
 * put on the page as text. The page's policy also lets no other script run, and nothing be fetched.
 */
public final class Page {
    /** In the WebJar of the version that the pom names. */
    private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/";

    private final String script;
    private final JsonObject data;

    /** @param script the resource that draws this kind of page */
    Page(String script, JsonObject data) {
        this.script = script;
        this.data = data;
    }

    /** What every page shows. */
    static JsonObject dataOf(UserDatabase database) throws SQLException {
        JsonObject data = new JsonObject();
        data.addProperty("database", database.url().toString());
        data.addProperty("versions", database.versions());
        return data;
    }

    public void writeTo(Path file) throws IOException {
        String html = html();
        try {
            Files.writeString(file, html);
        } catch (IOException e) {
            throw new IOException(file + " cannot be written: " + e.getMessage(), e);
        }
    }

    private String html() throws IOException {
        String library = "/* D3 (d3js.org), which lays out the diagrams, has this licence:\n\n"
                + resource(D3 + "LICENSE") + "*/\n" + resource(D3 + "dist/d3.min.js");
        String own = resource("common.js") + resource("diagram.js") + resource("plan-view.js") + resource(script);
        // Gson escapes <, > and &, so no value can end the element that holds the data.
        return resource("page.html")
                .formatted(hash(library), hash(own), resource("page.css"), new Gson().toJson(data), library, own);
    }

    /** With line feeds only: a browser drops carriage returns before it checks a script's hash. */
    private static String resource(String name) throws IOException {
        try (InputStream stream = requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        }
    }

    private static String hash(String script) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(script.getBytes(StandardCharsets.UTF_8));
            return Base64.getEncoder().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
