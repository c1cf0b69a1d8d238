package dev.millrace.tests.explain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The views of EXPLAIN MILLRACE that do not run the query, and the statement's syntax. */
class ExplainTest {
    private static final String LIMITED_UNION = "SELECT id FROM orders UNION ALL SELECT id FROM customer LIMIT 3";

    @AutoClose
    private final TestDatabase database = Shop.open();

    private final Connection millrace = database.millrace();
    private final Connection auto = database.connect(";millrace.mode=auto");

    ExplainTest() throws SQLException {}

    @Test
    void textStartsWithRouteReasonAndBothCosts() throws SQLException {
        List<String> lines =
                Shop.text(auto, "EXPLAIN MILLRACE " + Shop.REPORT).lines().toList();
        Routing ran = new ConnectionPair(database.h2(), auto).assertSame(Shop.REPORT);
        assertEquals(List.of("Route: " + ran.route(), "Reason: " + ran.reason()), lines.subList(0, 2));
        assertTrue(
                lines.get(2).matches("Estimated time: .* ms for this plan, .* for the original in H2"),
                lines::toString);
        assertTrue(
                lines.stream().anyMatch(line -> line.matches(" +5 +engine .*TopN 5 by spent DESC.*")), lines::toString);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM orders WHERE id < 9",
                "SELECT * FROM orders LIMIT 9 OFFSET 9",
                "SELECT customer, SUM(total) FROM orders GROUP BY customer",
                "SELECT * FROM orders o JOIN customer c ON c.id = o.total LIMIT 3",
                "SELECT * FROM customer c WHERE id < (SELECT AVG(total) FROM orders WHERE customer = c.id) LIMIT 30",
                "SELECT SUM(total * RAND()) * 0 FROM orders a, customer b WHERE a.total = b.id + 1",
                LIMITED_UNION
            })
    void nextRunTakesTheExplainedRoute(String query) throws SQLException {
        try (PreparedStatement explain = auto.prepareStatement("EXPLAIN MILLRACE FORMAT JSON " + query);
                PreparedStatement run = auto.prepareStatement(query)) {
            JsonPlan plan =
                    JsonPlan.parse(Sql.firstColumn(explain.executeQuery()).get(0));
            run.execute();
            assertEquals(
                    new Routing(plan.text("route"), plan.text("reason"), ReasonCode.valueOf(plan.text("reasonCode"))),
                    Routing.last(auto));
        }
        Connection other = database.connect(";millrace.mode=auto");
        String route = JsonPlan.of(other, "", query).text("route");
        Sql.execute(other, query);
        assertEquals(route, Routing.last(other).route());
    }

    @Test
    void jsonHasTheTreeWithEstimatesAndRoles() throws SQLException {
        JsonPlan plan = JsonPlan.of(millrace, "", Shop.REPORT);
        assertEquals(
                "Aggregate spent := SUM(o.total) by c.name",
                plan.operator("Aggregate").line());
        assertEquals(
                Shop.ORDERS, plan.operator("Scan orders o [customer, total]").number("estimatedRows"));
        assertEquals(8, plan.operator("Filter c.region = 'r3'").number("estimatedRows"));
        assertEquals(
                Set.of("build", "probe"),
                Set.copyOf(Lists.map(plan.operator("Join").objects("inputs"), input -> input.text("role"))));
        List<JsonPlan> operators = plan.operators();
        for (int index = 0; index < operators.size(); index++) {
            assertEquals(index + 1, operators.get(index).number("id"));
            assertEquals("engine", operators.get(index).text("location"));
            assertFalse(operators.get(index).has("actual"));
        }
        assertEquals(0, database.engine().store().totalBytes(), "nothing was loaded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT SUM(total), SUM(total * 2) FROM orders | Aggregate SUM(total), SUM(total * 2)
            SELECT SUM(total + 1) s FROM orders | Aggregate s := SUM(total + 1)
            SELECT id FROM orders GROUP BY id HAVING MAX(total) > 9 | Filter MAX(total) > 9
            SELECT COUNT(*) FROM orders GROUP BY total / 7 ORDER BY total / 7 | Sort total / 7
            SELECT k * 2 FROM (SELECT total + 1 FROM orders LIMIT 9) t (k) | Project (total + 1) * 2
            SELECT id + total - customer - (id - total) d FROM orders | Project d := id + total - customer - (id - total)
            SELECT MEDIAN(total) FROM orders | Aggregate MEDIAN(total)
            SELECT PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY total DESC) FROM orders \
            | Aggregate PERCENTILE_CONT(total, 0.9 ORDER BY total DESC)
            SELECT MODE() WITHIN GROUP (ORDER BY total) FROM orders | Aggregate MODE(total ORDER BY total)
            SELECT GROUP_CONCAT(id ORDER BY total DESC, id SEPARATOR '-') FROM orders \
            | Aggregate LISTAGG(id::VARCHAR ORDER BY total DESC, id)
            SELECT id FROM orders WHERE total > (SELECT AVG(total) FROM orders) | Scan orders orders_2 [total]
            SELECT id FROM orders UNION ALL SELECT id FROM customer | UnionAll [id]
            SELECT 1 FROM customer c WHERE id = 3 OR id IN (SELECT total FROM orders) | Filter c.id = 3 OR matched
            WITH s AS (SELECT customer, SUM(total) t FROM orders GROUP BY customer) SELECT a.t - b.t d FROM s a \
            JOIN s b ON a.customer = b.customer + 1 | Project d := a.t - b.t
            SELECT SUM(total) OVER (ORDER BY id ROWS 2 PRECEDING) s FROM orders \
            | Window s := SUM(total) over ROWS from 2 PRECEDING to CURRENT ROW by id
            """)
    void columnsHaveTheNamesOrTheExpressionsOfTheQuery(String query, String line) throws SQLException {
        List<String> lines = lines(JsonPlan.of(millrace, "", query));
        assertTrue(lines.contains(line), lines::toString);
    }

    @Test
    void exchangeThatOnlyCollectsRowsIsAMarkOnItsInput() throws SQLException {
        String query = "SELECT SUM(total) FROM orders";
        JsonPlan plan = JsonPlan.of(millrace, "", query);
        assertEquals(List.of("Aggregate SUM(total)", "Scan orders [total]"), lines(plan));
        assertTrue(plan.operator("Scan").has("parallel"));
        assertTrue(Shop.text(millrace, "EXPLAIN MILLRACE " + query).contains("Scan orders [total]  (parallel)"));
    }

    @Test
    void queryLeftToH2ShowsThePlanOfH2() throws SQLException {
        String lookUp = "SELECT name FROM customer WHERE id = 7";
        JsonPlan plan = JsonPlan.of(auto, "", lookUp);
        assertEquals("h2", plan.text("route"));
        assertEquals(Shop.text(database.h2(), "EXPLAIN " + lookUp), plan.text("h2Plan"));
        assertEquals("h2", plan.operator("Scan customer").text("location"));
        assertEquals(
                plan.text("reason"),
                new ConnectionPair(database.h2(), auto).assertSame(lookUp).reason());
    }

    @Test
    void logicalIsThePlanBeforeAnyRewriter() throws SQLException {
        JsonPlan plan = JsonPlan.of(
                millrace,
                "LOGICAL",
                "SELECT name FROM customer c WHERE EXISTS (SELECT 1 FROM orders WHERE customer = c.id)");
        assertEquals(
                "subquery", plan.operator("Subquery").objects("inputs").get(1).text("role"));
        assertTrue(plan.operators().stream()
                .noneMatch(
                        operator -> operator.has("location") || operator.line().startsWith("Join")));
    }

    /** In mode auto H2 runs this query, since it stops after three rows. */
    @ParameterizedTest
    @ValueSource(strings = {"auto", "engine"})
    void rewritesShowWhatLimitPushDownDid(String mode) throws SQLException {
        String text =
                Shop.text(database.connect(";millrace.mode=" + mode), "EXPLAIN MILLRACE REWRITES " + LIMITED_UNION);
        List<String> step = text.lines()
                .dropWhile(line -> !line.matches("\\d+\\. LimitPushDown.*"))
                .takeWhile(line -> !line.isEmpty())
                .toList();
        assertEquals(
                2,
                step.stream()
                        .filter(line -> line.matches("\\+ +PartialLimit 3"))
                        .count(),
                text);
        assertTrue(step.stream().anyMatch(line -> line.matches(" +UnionAll.*")), text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                Shop.REPORT,
                LIMITED_UNION,
                "SELECT name FROM customer c WHERE id < (SELECT AVG(total) FROM orders WHERE customer = c.id)",
                "WITH o AS (SELECT * FROM orders) SELECT COUNT(*) FROM o a JOIN o b ON a.id = b.total WHERE a.id < 9 AND b.id < 9",
                "WITH o AS (SELECT customer, SUM(total) s FROM orders GROUP BY customer) SELECT * FROM o WHERE s = (SELECT MAX(s) FROM o)",
                "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 9) SELECT * FROM r JOIN orders ON id = n"
            })
    void rewritesLeadFromTheBoundPlanToTheFinalOne(String query) throws SQLException {
        List<String> current = lines(JsonPlan.of(millrace, "LOGICAL", query));
        List<JsonPlan> steps = JsonPlan.of(millrace, "REWRITES", query).objects("rewrites");
        for (JsonPlan step : steps) {
            assertEquals(current, without("+ ", step), step.text("rewriter"));
            current = lines(step);
            assertEquals(current, without("- ", step), step.text("rewriter"));
            assertFalse(step.text("description").isEmpty(), step.text("rewriter"));
            assertEquals(
                    step.texts("diff").stream()
                            .filter(line -> line.startsWith("+ "))
                            .map(line -> line.substring(2).strip())
                            .toList(),
                    step.operators().stream()
                            .filter(operator -> operator.has("changed"))
                            .map(JsonPlan::line)
                            .toList());
        }
        assertEquals(
                lines(JsonPlan.of(millrace, "", query)),
                Lists.filter(current, line -> !line.equals("Exchange gather")));
    }

    @Test
    void searchNamesTheRuleThatItsPlanIsDueTo() throws SQLException {
        String query =
                "SELECT c.name, SUM(o.total) FROM customer c JOIN orders o ON MOD(o.customer, 2) = MOD(c.id, 2) GROUP BY c.name";
        JsonPlan search = JsonPlan.of(millrace, "REWRITES", query).objects("rewrites").stream()
                .filter(step -> step.text("rewriter").equals("CascadesOptimizer"))
                .findFirst()
                .orElseThrow();
        assertEquals(List.of("EagerAggregation"), search.texts("rules"));
    }

    @Test
    void disabledRewriterIsNotAmongTheSteps() throws SQLException {
        Sql.execute(millrace, "SET MILLRACE disable = 'LimitPushDown'");
        assertFalse(Shop.text(millrace, "EXPLAIN MILLRACE REWRITES " + LIMITED_UNION)
                .contains("LimitPushDown"));
    }

    @Test
    void memoHasTheWinnersAndWhatTheyBeat() throws SQLException {
        JsonPlan plan = JsonPlan.of(auto, "MEMO", Shop.REPORT);
        List<JsonPlan> groups = plan.objects("memo");
        Set<String> ids = Set.copyOf(Lists.map(groups, group -> group.text("id")));
        List<JsonPlan> all = groups.stream()
                .flatMap(group -> group.objects("alternatives").stream())
                .toList();
        all.forEach(alternative -> assertTrue(ids.containsAll(alternative.texts("inputs"))));
        List<JsonPlan> chosen =
                Lists.filter(all, alternative -> alternative.text("chosen").equals("true"));
        JsonPlan root = Lists.filter(groups.get(0).objects("alternatives"), chosen::contains)
                .get(0);
        assertEquals(
                root.number("totalMs"),
                chosen.stream().mapToDouble(winner -> winner.number("ownMs")).sum(),
                1e-3);
        assertTrue(all.stream()
                .anyMatch(alternative -> alternative.line().startsWith("Join") && !chosen.contains(alternative)));
        assertTrue(Shop.text(auto, "EXPLAIN MILLRACE MEMO " + Shop.REPORT)
                .matches("(?s).*Group #\\d+ \\(c, o\\).*winner.*"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            explain millrace | Route: engine
            /* why? */ Explain /* */ Millrace Analyze | Route: engine
            EXPLAIN MILLRACE LOGICAL FORMAT TEXT | Route: engine
            EXPLAIN MILLRACE rewrites format json | {
            EXPLAIN MILLRACE MEMO FORMAT DOT | digraph
            EXPLAIN MILLRACE FORMAT TEXT /*+ MILLRACE(off) */ | Route: h2
            """)
    void worksPreparedInAnySpelling(String prefix, String start) throws SQLException {
        String sql = "-- a note\n" + prefix + " SELECT SUM(total) FROM orders WHERE customer > ?;";
        try (PreparedStatement explain = millrace.prepareStatement(sql)) {
            for (int bound : new int[] {41, 57}) {
                explain.setInt(1, bound);
                String plan = Sql.firstColumn(explain.executeQuery()).get(0);
                assertTrue(plan.startsWith(start) && (start.endsWith("h2") || plan.contains(" " + bound)), plan);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            EXPLAIN MILLRACE ANALYSE SELECT 1 # [*]ANALYSE # [ANALYZE | LOGICAL | REWRITES | MEMO]
            EXPLAIN MILLRACE ANALYZE MEMO SELECT 1 # [*]MEMO # [FORMAT TEXT | JSON | DOT] query
            EXPLAIN MILLRACE FORMAT XML SELECT 1 # [*]XML # TEXT, JSON or DOT
            EXPLAIN MILLRACE JSON SELECT 1 # [*]JSON # FORMAT
            EXPLAIN MILLRACE (ANALYZE, FORMAT JSON) SELECT 1 # ([*]ANALYZE # EXPLAIN MILLRACE [ANALYZE
            EXPLAIN MILLRACE FORMAT JSON; # [*]; # a query
            EXPLAIN ANALYZE MILLRACE SELECT 1 # [*]MILLRACE # EXPLAIN MILLRACE [ANALYZE
            SHOW MILLRACE # MILLRACE[*] # CACHE | SETTINGS
            SHOW MILLRACE LAST # LAST[*] # LAST QUERY
            SHOW MILLRACE CACHE orders # [*]orders # SHOW MILLRACE LAST QUERY
            SET MILLRACE memory = 2g # [*]2g # SET MILLRACE setting = value
            """)
    void malformedStatementShowsThePlaceAndTheForm(String sql, String place, String form) {
        for (SQLException error : List.of(
                assertThrows(SQLException.class, () -> Sql.execute(millrace, sql)),
                assertThrows(SQLException.class, () -> millrace.prepareStatement(sql)))) {
            assertEquals("42000", error.getSQLState());
            assertTrue(error.getMessage().contains(place) && error.getMessage().contains(form), error.getMessage());
        }
    }

    @Test
    void usersTextStaysText() throws SQLException {
        String odd = "a\"b\\N <i>&amp;\nRoute: h2\u001b[0m\u00e9\ud83d\ude00";
        String query = "SELECT COUNT(*) FROM customer WHERE name <> " + SqlText.quoteString(odd);
        assertEquals(
                "name <> " + SqlText.quoteString(odd),
                JsonPlan.of(millrace, "", query).operator("Filter").text("detail"));
        String text = Shop.text(millrace, "EXPLAIN MILLRACE REWRITES " + query);
        assertFalse(text.contains("\nRoute: h2") || text.contains("\u001b"), text);
    }

    private static List<String> lines(JsonPlan plan) {
        return Lists.map(plan.operators(), JsonPlan::line);
    }

    private static List<String> without(String marker, JsonPlan step) {
        return step.texts("diff").stream()
                .filter(line -> !line.startsWith(marker))
                .map(line -> line.substring(2).strip())
                .toList();
    }
}
