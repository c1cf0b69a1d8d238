package dev.millrace.tests.memory;

import dev.millrace.driver.engine.Engine;
import dev.millrace.tests.harness.StoreProbe;
import java.lang.ref.Reference;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.jdbc.JdbcConnection;

/**
 * The program that {@link SmallHeapTest} forks. It loads an in-memory table, reports on it, adds blocks of ballast, and
 * reports again. It prints what it has done so far, one line each.
 */
final class FillingWorkload {
    static final int BLOCK_BYTES = 64 << 10;

    private static final String REPORT =
            "SELECT MAX(a), MAX(b), MAX(c), MAX(d), MAX(e), MAX(f), MAX(g), MAX(h) FROM facts";

    /** How the workload reaches H2. */
    enum Access {
        PLAIN,
        MILLRACE,
        /** As a store that held its columns strongly would. */
        MILLRACE_WITH_PINNED_COLUMNS
    }

    private FillingWorkload() {}

    /** Takes an {@link Access} and the number of blocks. */
    public static void main(String[] arguments) throws SQLException {
        Access access = Access.valueOf(arguments[0]);
        Connection connection = DriverManager.getConnection(
                access == Access.PLAIN
                        ? "jdbc:h2:mem:"
                        : "jdbc:millrace:h2:mem:;millrace.mode=engine;millrace.threads=2");
        Statement statement = connection.createStatement();
        load(connection);
        report(statement);
        Object pinned = null;
        if (access != Access.PLAIN) {
            System.out.println("store " + Engine.shared().store().totalBytes());
        }
        if (access == Access.MILLRACE_WITH_PINNED_COLUMNS) {
            pinned = new StoreProbe(
                            connection.unwrap(JdbcConnection.class),
                            Engine.shared().store())
                    .open("FACTS", 0, 1, 2, 3, 4, 5, 6, 7);
        }
        PreparedStatement insert = connection.prepareStatement("INSERT INTO ballast VALUES ?");
        for (int block = 1; block <= Integer.parseInt(arguments[1]); block++) {
            insert.setBytes(1, new byte[BLOCK_BYTES]);
            insert.execute();
            System.out.println("blocks " + block);
        }
        report(statement);
        Reference.reachabilityFence(pinned);
    }

    private static void load(Connection connection) throws SQLException {
        connection
                .createStatement()
                .execute("CREATE TABLE ballast (block VARBINARY); CREATE TABLE facts"
                        + " (a BIGINT, b BIGINT, c BIGINT, d BIGINT, e BIGINT, f BIGINT, g BIGINT, h BIGINT)");
        // The values are too far apart to be stored narrowly.
        PreparedStatement insert = connection.prepareStatement("INSERT INTO facts SELECT v, v, v, v, v, v, v, v"
                + " FROM (SELECT (x + CAST(? AS BIGINT)) * 99999999977 AS v FROM SYSTEM_RANGE(1, 1000))");
        for (int from = 0; from < 200_000; from += 1000) {
            insert.setInt(1, from);
            insert.execute();
        }
    }

    private static void report(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery(REPORT)) {
            row.next();
            System.out.println("report " + row.getLong(8));
        }
    }
}
