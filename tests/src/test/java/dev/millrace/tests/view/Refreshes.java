package dev.millrace.tests.view;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** How often a kept result has been brought up to date in either way, from SHOW MILLRACE CACHE. */
record Refreshes(long incremental, long full) {
    static Refreshes of(Connection millrace, String name) throws SQLException {
        try (Statement statement = millrace.createStatement();
                ResultSet cache = statement.executeQuery("SHOW MILLRACE CACHE")) {
            while (cache.next()) {
                if (cache.getString("TABLE_NAME").equals(name)) {
                    long incremental = cache.getLong("INCREMENTAL_REFRESHES");
                    return new Refreshes(incremental, cache.getLong("REFRESHES") - incremental);
                }
            }
        }
        throw new AssertionError(name + " is not kept");
    }
}
