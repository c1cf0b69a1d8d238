package dev.millrace.tests.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.JsonPlan;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** EXPLAIN and SHOW for a database behind a server. */
class RemoteExplainTest {
    private static final String JOIN =
            "SELECT k.name, SUM(i.price) FROM item i JOIN kind k ON k.id = i.kind WHERE i.price > 100 GROUP BY k.name";

    @RegisterExtension
    private static final TestServer SERVER = new TestServer();

    @AutoClose
    private final TestDatabase database = SERVER.open(
            EngineVariant.DEFAULT,
            "CREATE TABLE kind (id INT PRIMARY KEY, name VARCHAR) AS SELECT x, 'k' || x FROM SYSTEM_RANGE(0, 9)",
            "CREATE TABLE item (id INT PRIMARY KEY, kind INT, price INT) AS SELECT x, MOD(x, 10), x FROM SYSTEM_RANGE(1, 777)",
            "CREATE VIEW cheap AS SELECT id, price FROM item WHERE price < 5",
            "CREATE USER bob PASSWORD 'b'",
            "GRANT SELECT ON cheap TO bob");

    private final Connection millrace = database.millrace();

    RemoteExplainTest() throws SQLException {}

    @Test
    void analyzeShowsTheStatementAndTheRowsOfEachPart() throws SQLException {
        JsonPlan plan = JsonPlan.of(millrace, "ANALYZE", JOIN);
        assertEquals(database.assertSame(JOIN).route(), plan.text("route"));
        assertTrue(plan.text("sql").contains("UNION ALL"), plan::toString);
        assertEquals(10, plan.number("analysis.rows"));
        assertTrue(plan.number("analysis.loadingMs") > 0);
        assertEquals(
                Set.of(10.0, 677.0),
                plan.operators().stream()
                        .filter(operator -> operator.has("sql"))
                        .map(operator -> operator.number("actual.rows"))
                        .collect(Collectors.toSet()));
    }

    @Test
    void allViewsWorkWithParameters() throws SQLException {
        for (String prefix : List.of("", "ANALYZE", "MILLRACE LOGICAL", "MILLRACE REWRITES", "MILLRACE MEMO")) {
            try (PreparedStatement explain =
                    millrace.prepareStatement("EXPLAIN " + prefix + " " + JOIN.replace("100", "?"))) {
                explain.setInt(1, 654);
                String plan = Sql.firstColumn(explain.executeQuery()).get(0);
                assertTrue(plan.startsWith("Route: engine") && plan.contains("654"), plan);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "verify"})
    void queryLeftToTheServerShowsItsPlan(String mode) throws SQLException {
        String sql = "SELECT SUM(price) FROM item";
        ConnectionPair pair = new ConnectionPair(database.h2(), database.connect(";millrace.mode=" + mode));
        JsonPlan plan = JsonPlan.of(pair.millrace(), "ANALYZE", sql);
        pair.assertSameInH2(sql, plan.text("reason"));
        assertTrue(plan.text("h2Plan").contains("scanCount: 778"), plan::toString);
        pair.assertSame("EXPLAIN " + sql);
    }

    @Test
    void tableBehindAViewHasNoFigures() throws SQLException {
        JsonPlan plan = JsonPlan.of(database.connect(";USER=bob;PASSWORD=b"), "", "SELECT SUM(price) FROM cheap");
        assertEquals("h2", plan.text("route"));
        assertFalse(plan.has("estimatedMs") || plan.has("plan"), plan::toString);
    }

    @Test
    void nothingIsCached() throws SQLException {
        database.assertSameInEngine(JOIN);
        assertEquals(List.of(), Sql.firstColumn(millrace, "SHOW MILLRACE CACHE"));
    }
}
