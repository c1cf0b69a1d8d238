package dev.millrace.tests.concurrency;

import dev.millrace.tests.harness.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Two tables between which money moves, and what a reader may see of them. Each session writes only the accounts of its
 * own lane, so none waits for another. Every committed transaction moves exactly 1 from {@code payer} to {@code payee},
 * and adds a row to {@code journal}, so a lane's totals tell how many of its commits a reader saw.
 */
final class Bank {
    /** The first lanes belong to writers, and the others to readers, who roll back what they write. */
    static final int LANES = 8;

    static final int ACCOUNTS = 4000;

    /** The table {@code notice} is emptied and filled again, and never holds part of its rows. */
    static final int NOTICES = 300;

    static final String FILL_NOTICES = "INSERT INTO notice SELECT x FROM SYSTEM_RANGE(1, " + NOTICES + ")";

    /** The setting under which the totals come from kept views. */
    static final String KEEPING_VIEWS = ";millrace.materialize=paid,received,journalled";

    /** H2's own list of a query's tables misses those of a view on a view. */
    private static final String TOTALS = """
            SELECT 0, lane, -SUM(balance) FROM payer GROUP BY lane
            UNION ALL SELECT 1, lane, SUM(balance) FROM outer_view GROUP BY lane
            UNION ALL SELECT 2, lane, SUM(balance) FROM journal GROUP BY lane
            UNION ALL SELECT 3, 0, COUNT(n + 1) FROM notice""";

    private final AtomicLongArray commitsStarted = new AtomicLongArray(LANES);
    private final AtomicLongArray commitsFinished = new AtomicLongArray(LANES);

    /** What one statement saw, by lane. */
    record Totals(List<Long> paid, List<Long> received, List<Long> journalled, long notices) {
        static Totals query(Connection connection) throws SQLException {
            return query(connection, TOTALS);
        }

        /** H2's own views and result cache can give a torn answer, so the oracle gets past both. */
        static Totals askOracle(Connection h2) throws SQLException {
            return query(h2, TOTALS.replace("outer_view", "payee").replace(" GROUP BY", " WHERE RAND() < 2 GROUP BY"));
        }

        private static Totals query(Connection connection, String sql) throws SQLException {
            Long[][] totals = new Long[4][LANES];
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(sql)) {
                while (rows.next()) {
                    totals[rows.getInt(1)][rows.getInt(2)] = rows.getLong(3);
                }
            }
            return new Totals(
                    Arrays.asList(totals[0]), Arrays.asList(totals[1]), Arrays.asList(totals[2]), totals[3][0]);
        }
    }

    /** A reader saw what no snapshot of H2's has. */
    static final class WrongRead extends AssertionError {
        private static final long serialVersionUID = 1L;

        WrongRead(String message) {
            super(message);
        }
    }

    static void create(Connection h2) throws SQLException {
        String columns = " (id INT PRIMARY KEY, lane INT, balance BIGINT, memo VARCHAR(20))";
        // Every other round of keys is left free for inserts.
        String accounts = " SELECT x, MOD(x, %d), 0, 'opened' FROM SYSTEM_RANGE(0, %d) WHERE MOD(x / %1$d, 2) = 0"
                .formatted(LANES, 2 * ACCOUNTS - 1);
        Sql.execute(
                h2,
                "CREATE TABLE payer" + columns,
                "CREATE TABLE payee" + columns,
                "CREATE TABLE journal (id INT GENERATED ALWAYS AS IDENTITY, lane INT, balance INT)",
                "INSERT INTO journal (lane, balance) SELECT x - 1, 0 FROM SYSTEM_RANGE(1, " + LANES + ")",
                "CREATE TABLE notice (n INT)",
                "INSERT INTO payer" + accounts,
                "INSERT INTO payee" + accounts,
                FILL_NOTICES,
                "CREATE VIEW inner_view AS SELECT lane, balance FROM payee",
                "CREATE VIEW outer_view AS SELECT lane, balance FROM inner_view",
                "CREATE VIEW paid AS SELECT lane, SUM(balance) total FROM payer GROUP BY lane",
                "CREATE VIEW received AS SELECT lane, SUM(balance) total FROM outer_view GROUP BY lane",
                "CREATE VIEW journalled AS SELECT lane, SUM(balance) total FROM journal GROUP BY lane");
    }

    static void check(boolean holds, String fault, Object seen) {
        if (!holds) {
            throw new WrongRead(fault + ": " + seen);
        }
    }

    void commit(Connection writer, int lane) throws SQLException {
        commitsStarted.incrementAndGet(lane);
        writer.commit();
        commitsFinished.incrementAndGet(lane);
    }

    /** By lane. A snapshot that is taken later has at least these. */
    long[] finishedCommits() {
        return IntStream.range(0, LANES).mapToLong(commitsFinished::get).toArray();
    }

    /** Checks what a reader saw of one lane that is not its own. */
    void checkCommitted(Totals totals, int lane, long finishedBefore) {
        long received = totals.received().get(lane);
        check(
                received == totals.paid().get(lane)
                        && received == totals.journalled().get(lane),
                "torn in lane " + lane,
                totals);
        check(received >= finishedBefore, "stale in lane " + lane + " after " + finishedBefore + " commits", totals);
        check(received <= commitsStarted.get(lane), "uncommitted in lane " + lane, totals);
    }
}
