package dev.millrace.cli.measure;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Where Millrace ran a query, and why. */
public record Routing(String route, String reason) {
    public static Routing ofLastQuery(Connection millrace) throws SQLException {
        try (Statement statement = millrace.createStatement();
                ResultSet result = statement.executeQuery("SHOW MILLRACE LAST QUERY")) {
            result.next();
            return new Routing(result.getString("ROUTE"), result.getString("REASON"));
        }
    }
}
