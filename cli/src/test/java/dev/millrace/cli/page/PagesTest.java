package dev.millrace.cli.page;

import static dev.millrace.cli.Invocation.run;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.cli.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

class PagesTest {
    private static final String HOSTILE_NAME = "</script><img src=x onerror=alert(1)>";
    private static final String HOSTILE_TEXT = "<!--<script><b>%s $& &amp; \\u003c é";

    private static Browser browser;
    private static Shop shop;

    @TempDir
    Path directory;

    @BeforeAll
    static void open() throws SQLException {
        shop = new Shop();
        browser = new Browser();
    }

    @AfterAll
    static void close() throws SQLException {
        shop.close();
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingWentWrongOrWasFetched() {
        browser.assertQuietAndSelfContained();
    }

    @Test
    void diagramShowsRowsAsWidthsAndDetailsOnAClick() {
        explain(shop.engineUrl(), Shop.REVENUE);

        assertTrue(browser.one(".route").getText().startsWith("engine"));
        assertEquals(browser.all(".operator").size() - 1, browser.all(".edge").size());
        assertTrue(edgeWidth(2000) > 3 * edgeWidth(4));
        card("Scan", "orders").click();
        assertTrue(browser.one(".details").getText().contains("Actual rows\n2,000"), browser.text());
    }

    @Test
    void hotOperatorsAndBadEstimatesAreMarked() throws SQLException {
        shop.execute("CREATE TABLE skewed AS SELECT X id, X other FROM SYSTEM_RANGE(1, 3000)");

        explain(shop.engineUrl(), "SELECT COUNT(*) FROM skewed a JOIN skewed b ON a.id + b.id < 4");

        assertTrue(browser.one(".operator.misestimated").getText().matches("(?s)Join.*estimate .* too high"));
        String flagged = "return JSON.stringify(data.explained).split('\"hot\":true').length - 1";
        assertFalse(browser.all(".operator.hot").isEmpty());
        assertEquals(browser.evaluate(flagged), (long)
                browser.all(".operator.hot .tag.bad").size());
    }

    @Test
    void twelveTablesAreLaidOutWithoutOverlap() {
        String joins = IntStream.range(1, 12)
                .mapToObj(table -> " JOIN customer t%d ON t%1$d.id = t%d.region + 1".formatted(table, table / 2))
                .collect(Collectors.joining());

        explain(shop.engineUrl(), "SELECT COUNT(*), MAX(t11.name) FROM customer t0" + joins);

        assertEquals(
                12L,
                browser.evaluate("return [...document.querySelectorAll('.operator strong')]"
                        + ".filter(name => name.textContent === 'Scan').length"));
        assertEquals(0L, browser.evaluate("""
                const boxes = [...document.querySelectorAll('.operator')].map(card => card.getBoundingClientRect());
                const extent = document.querySelector('.extent').getBoundingClientRect();
                const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
                return boxes.filter(box => box.left < extent.left || box.right > extent.right
                    || box.bottom > extent.bottom || boxes.some(other => other !== box && meet(box, other))).length"""));
    }

    @Test
    void rewritesCanBeSteppedThrough() {
        explain(shop.engineUrl(), "SELECT * FROM (SELECT id FROM orders UNION ALL SELECT id FROM customer) LIMIT 3");
        browser.all(".tabs button").get(1).click();
        assertEquals("As written", browser.one(".step h2").getText());

        while (!browser.one(".step h2").getText().endsWith("LimitPushDown")) {
            assertTrue(browser.one(".next").isEnabled(), browser.text());
            browser.one(".next").click();
        }

        assertTrue(browser.all(".diff .added").stream()
                .anyMatch(line -> line.getText().contains("Limit")));
        assertFalse(browser.all(".operator.changed").isEmpty());
        browser.all(".tabs button").get(1).sendKeys(Keys.ARROW_LEFT);
        assertFalse(browser.one(".step h2").getText().endsWith("LimitPushDown"));
    }

    @Test
    void queryLeftToH2ShowsWhyAndH2sPlan() {
        explain(shop.engineUrl(), "SELECT RAND(), COUNT(*) FROM orders a, orders b WHERE a.id = b.customer");

        assertTrue(browser.one(".route").getText().matches("(?s)h2.*RAND.*"), browser.text());
        assertTrue(browser.text().contains("\"PUBLIC\".\"ORDERS\""), browser.text());
    }

    @Test
    void namesAndLiteralsStayText() throws Exception {
        shop.execute("CREATE TABLE \"" + HOSTILE_NAME + "\" AS SELECT name FROM customer");
        String query = "-- %s\nSELECT COUNT(*) FROM \"%1$s\" WHERE name <> '%s'".formatted(HOSTILE_NAME, HOSTILE_TEXT);

        explain(shop.engineUrl(), query);
        assertShownAsText();
        browser.all(".tabs button").get(1).click();
        assertShownAsText();

        compare(query);
        browser.one(".toggle").click();
        assertShownAsText();
    }

    @Test
    void reportHasAChartAndEachPlanButNoPassword() throws IOException {
        compare("-- Revenue\n" + Shop.REVENUE + "; SELECT 1; CREATE USER eve PASSWORD 'hunter2'");

        assertEquals(8, browser.all(".chart rect").size());
        assertEquals(
                List.of("Warm runs", "First runs", "Statements"),
                browser.all(".bar h2").stream().map(WebElement::getText).toList());
        assertEquals(
                browser.all("thead th").size(), browser.all("tr.statement td").size() / 3);
        assertTrue(browser.text().contains("2 of 2 agree"), browser.text());
        assertEquals(List.of(), browser.all(".operator"));
        browser.all(".toggle").forEach(WebElement::click);
        assertTrue(card("Scan", "orders").getText().contains("2,000 rows"));
        assertFalse(Files.readString(page()).contains("hunter2"));
    }

    private void assertShownAsText() {
        String cards = (String) browser.evaluate("return [...document.querySelectorAll('.operator')]"
                + ".filter(card => card.checkVisibility()).map(card => card.textContent).join()");
        assertTrue(cards.contains(HOSTILE_NAME), cards);
        assertTrue(browser.text().contains(HOSTILE_TEXT), browser.text());
        assertEquals(3L, browser.evaluate("return document.querySelectorAll('script, img, b').length"));
    }

    private static double edgeWidth(int rows) {
        return Double.parseDouble(
                browser.all(".edge[data-rows='" + rows + "']").get(0).getDomAttribute("stroke-width"));
    }

    private static WebElement card(String operator, String detail) {
        return browser.all(".operator[title^='" + detail + "']").stream()
                .filter(card -> card.getText().startsWith(operator))
                .findFirst()
                .orElseThrow();
    }

    private void explain(String url, String query) {
        run("explain", url, query, "--html", page().toString()).assertExit(0);
        browser.open(page());
    }

    private void compare(String script) throws IOException {
        Path file = Files.writeString(directory.resolve("queries.sql"), script);
        run("compare", shop.engineUrl(), file.toString(), "--runs=1", "--html=" + page())
                .assertExit(0);
        browser.open(page());
    }

    private Path page() {
        return directory.resolve("page.html");
    }
}
