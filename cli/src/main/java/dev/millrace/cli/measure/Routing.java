package dev.millrace.cli.measure;

import dev.millrace.planner.type.ReasonCode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** Where Millrace ran a query, and why. */
public record Routing(String route, String reason, ReasonCode code) {
    public static Routing ofLastQuery(Connection millrace) throws SQLException {
        try (Statement statement = millrace.createStatement();
                ResultSet result = statement.executeQuery("SHOW MILLRACE LAST QUERY")) {
            result.next();
            return new Routing(
                    result.getString("ROUTE"),
                    result.getString("REASON"),
                    ReasonCode.valueOf(result.getString("REASON_CODE")));
        }
    }

    public boolean isH2() {
        return route.equals("h2");
    }

    /** What would let Millrace run a query that stayed in H2. */
    public Optional<String> remedy() {
        return isH2() ? code.remedy() : Optional.empty();
    }
}
