package dev.millrace.cli.planning;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Has queries planned afresh, and takes the time that H2 needs to prepare them out of the planning time. */
public final class PlanningTimer {
    private final Connection h2;
    private final Connection millrace;
    private int runs;

    /**
     * One planning of a query.
     *
     * @param totalNanos as SHOW MILLRACE LAST QUERY reports it, with one prepare in H2
     * @param prepareNanos of the same query in plain H2
     */
    public record Time(String route, long totalNanos, long prepareNanos) {
        public long ownNanos() {
            return Math.max(0, totalNanos - prepareNanos);
        }
    }

    public PlanningTimer(Connection h2, Connection millrace) {
        this.h2 = h2;
        this.millrace = millrace;
    }

    /**
     * Runs a query once. A new label for its result makes it a new shape, for which no plan is cached and no route learned.
     *
     * @throws SQLException also if the query is left to H2, as it may then not have been planned
     */
    public Time time(String unlabelled) throws SQLException {
        runs++;
        String sql = unlabelled.replaceFirst(" FROM ", " AS run_" + runs + " FROM ");
        long start = System.nanoTime();
        h2.prepareStatement(sql).close();
        long prepareNanos = System.nanoTime() - start;
        try (PreparedStatement query = millrace.prepareStatement(sql)) {
            query.setInt(1, -runs);
            query.executeQuery().close();
        }
        try (Statement statement = millrace.createStatement();
                ResultSet last = statement.executeQuery("SHOW MILLRACE LAST QUERY")) {
            last.next();
            if (last.getString("ROUTE").equals("h2")) {
                throw new SQLException("The query ran in H2: " + last.getString("REASON"));
            }
            return new Time(last.getString("ROUTE"), Math.round(last.getDouble("PLANNING_MS") * 1e6), prepareNanos);
        }
    }
}
