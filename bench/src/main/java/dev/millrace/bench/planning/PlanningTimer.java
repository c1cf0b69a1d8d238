package dev.millrace.bench.planning;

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
     * Runs a query once. A new alias for its first table makes it a new shape, for which there is no template.
     *
     * @throws SQLException also if the query is left to H2, as it may then not have been planned
     */
    public Time time(String original) throws SQLException {
        runs++;
        String sql = original.replace("t0.", "run_" + runs + ".").replace(" FROM t0", " FROM t0 run_" + runs);
        long start = System.nanoTime();
        h2.prepareStatement(sql).close();
        long prepareNanos = System.nanoTime() - start;
        runPrepared(sql);
        return lastPlanning(prepareNanos);
    }

    /** Runs a query whose shape is known, with a new value for its parameter or a new literal in that place. */
    public Time timeAgain(String sql, boolean asLiteral) throws SQLException {
        runs++;
        if (asLiteral) {
            try (Statement statement = millrace.createStatement()) {
                statement
                        .executeQuery(sql.replace("?", Integer.toString(-runs)))
                        .close();
            }
        } else {
            runPrepared(sql);
        }
        return lastPlanning(0);
    }

    /** Has all further queries planned, however quick H2 proves to be. */
    public void forceEngine() throws SQLException {
        try (Statement statement = millrace.createStatement()) {
            statement.execute("SET MILLRACE mode = engine");
        }
    }

    private void runPrepared(String sql) throws SQLException {
        try (PreparedStatement query = millrace.prepareStatement(sql)) {
            query.setInt(1, -runs);
            query.executeQuery().close();
        }
    }

    private Time lastPlanning(long prepareNanos) throws SQLException {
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
