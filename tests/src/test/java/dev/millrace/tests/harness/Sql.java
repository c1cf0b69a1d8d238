package dev.millrace.tests.harness;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Short ways to run and inspect SQL in a test. */
public final class Sql {
    private static final Pattern INNERMOST_PARENTHESES = Pattern.compile("\\([^()]*\\)");
    private static final Pattern ORDER_BY = Pattern.compile("(?i)\\bORDER\\s+BY\\b");

    private Sql() {}

    public static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** The text of the first column, row by row. */
    public static List<String> firstColumn(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return firstColumn(statement.executeQuery(query));
        }
    }

    /** The text of the first column of the remaining rows. */
    public static List<String> firstColumn(ResultSet result) throws SQLException {
        List<String> values = new ArrayList<>();
        while (result.next()) {
            values.add(result.getString(1));
        }
        return values;
    }

    /** Whether the query has an ORDER BY outside all parentheses. */
    public static boolean isOrdered(String query) {
        String outer = query;
        while (INNERMOST_PARENTHESES.matcher(outer).find()) {
            outer = INNERMOST_PARENTHESES.matcher(outer).replaceAll(" ");
        }
        return ORDER_BY.matcher(outer).find();
    }
}
