package dev.millrace.tests.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.type.ReasonCode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Where a query ran, and why. Falling back to H2 hides the engine's bugs, so a test of the engine checks this too. */
public record Routing(String route, String reason, ReasonCode code) {
    /** That of the connection's last query. Fails the test if the query fell back because of a bug. */
    public static Routing last(Connection millrace) throws SQLException {
        return last(millrace, "the last query");
    }

    static Routing last(Connection millrace, String sql) throws SQLException {
        try (Statement statement = millrace.createStatement();
                ResultSet row = statement.executeQuery("SHOW MILLRACE LAST QUERY")) {
            assertTrue(row.next(), () -> "no query was recorded for " + sql);
            Routing routing = new Routing(
                    row.getString("ROUTE"), row.getString("REASON"), ReasonCode.valueOf(row.getString("REASON_CODE")));
            assertNotEquals(ReasonCode.INTERNAL_ERROR, routing.code(), () -> routing + " for " + sql);
            return routing;
        }
    }

    public boolean isEngine() {
        return route.equals("engine");
    }

    /** Fails unless the engine answered. */
    public void assertEngine(String what) {
        assertTrue(isEngine(), () -> this + " for " + what);
    }

    /** Fails unless H2 ran the original text, for a reason that contains the fragment. */
    public void assertH2(String reasonFragment, String what) {
        assertEquals("h2", route, () -> this + " for " + what);
        assertTrue(reason.contains(reasonFragment), () -> this + " lacks \"" + reasonFragment + "\" for " + what);
    }
}
