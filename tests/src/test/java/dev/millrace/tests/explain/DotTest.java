package dev.millrace.tests.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.planner.syntax.SqlText;
import dev.millrace.tests.harness.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.NodeList;

/** Graphviz renders FORMAT DOT. Without the command {@code dot} the tests are skipped, unless -Dprograms.required=true. */
class DotTest {
    @AutoClose
    private final TestDatabase database = Shop.open();

    @TempDir
    private Path directory;

    DotTest() throws SQLException {}

    @BeforeAll
    static void requireGraphviz() throws InterruptedException {
        try {
            new ProcessBuilder("dot", "-V").start().waitFor();
        } catch (IOException missing) {
            assumeTrue(Boolean.getBoolean("programs.required"), "dot is not on the PATH");
            fail(missing);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ANALYZE", "LOGICAL", "REWRITES", "MEMO"})
    void everyViewRenders(String view) throws Exception {
        String picture = render(view, Shop.REPORT);
        for (String expected : List.of("Route: engine", "Join", "orders o", "region = 'r3'")) {
            assertTrue(picture.contains(expected), picture);
        }
    }

    @Test
    void queryThatCannotBeBoundRendersItsReason() throws Exception {
        assertTrue(render("", "SELECT RAND() FROM orders").contains("the function RAND"));
    }

    @Test
    void namesAndLiteralsStayText() throws Exception {
        String name = "<b>\"]]>&amp;\\N\\";
        database.execute("CREATE TABLE " + SqlText.quoteName(name) + " (s VARCHAR) AS VALUES 'a'");
        String picture = render(
                "",
                "SELECT MAX(s) FROM " + SqlText.quoteName(name) + " WHERE s NOT IN ('\u0001\n\u00e9', '"
                        + "\ud83d\ude00".repeat(9000) + "')");
        assertTrue(picture.contains(SqlText.quoteName(name)) && picture.contains("'\\u0001\\n\u00e9'"), picture);
    }

    /** The lines of text in the SVG. Graphviz must have had nothing to complain of. */
    private String render(String view, String query) throws Exception {
        Path source = Files.writeString(
                directory.resolve("plan.dot"),
                Shop.text(database.millrace(), "EXPLAIN MILLRACE " + view + " FORMAT DOT " + query));
        Path picture = directory.resolve("plan.svg");
        Process dot = new ProcessBuilder("dot", "-Tsvg", "-o", picture.toString(), source.toString())
                .redirectErrorStream(true)
                .start();
        assertEquals("", new String(dot.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
        assertEquals(0, dot.waitFor());
        DocumentBuilderFactory parsers = DocumentBuilderFactory.newInstance();
        // The file names a DTD on the web.
        parsers.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
        NodeList texts = parsers.newDocumentBuilder().parse(picture.toFile()).getElementsByTagName("text");
        return IntStream.range(0, texts.getLength())
                .mapToObj(index -> texts.item(index).getTextContent())
                .collect(Collectors.joining("\n"));
    }
}
