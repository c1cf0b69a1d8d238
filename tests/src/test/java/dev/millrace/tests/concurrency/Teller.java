package dev.millrace.tests.concurrency;

import dev.millrace.tests.harness.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Writes one lane of the {@link Bank}, in transactions of many kinds. */
final class Teller {
    /** No committed total comes near it. */
    private static final int NEVER_COMMITTED = 1_000_000;

    private static final int KEYS = 2 * Bank.ACCOUNTS;
    private static final int ROUND = 2 * Bank.LANES;

    private final Bank bank;
    private final Connection connection;
    private final int lane;
    private final Random random;

    Teller(Bank bank, Connection connection, int lane, long seed) throws SQLException {
        this.bank = bank;
        this.connection = connection;
        this.lane = lane;
        this.random = new Random(seed * Bank.LANES + lane);
        connection.setAutoCommit(false);
    }

    void transact() throws SQLException {
        int kind = random.nextInt(20);
        Sql.execute(connection, "INSERT INTO journal (lane, balance) VALUES (" + lane + ", 1)");
        if (kind < 3) {
            transfer(NEVER_COMMITTED);
            connection.rollback();
            return;
        }
        add("payee", 1);
        if (kind < 6) {
            Savepoint savepoint = connection.setSavepoint();
            transfer(NEVER_COMMITTED);
            connection.rollback(savepoint);
        } else if (kind < 9) {
            closeAccounts(random.nextBoolean() ? "payer" : "payee");
        } else if (kind < 11) {
            shiftInBulk();
        } else if (kind == 11) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(40)));
        }
        add("payer", -1);
        bank.commit(connection, lane);
    }

    private void transfer(int amount) throws SQLException {
        add("payee", amount);
        add("payer", -amount);
    }

    /** To a random account, which is opened if need be. One in eight lies past the end of the table. */
    private void add(String table, long amount) throws SQLException {
        int id = random.nextInt(KEYS * 9 / 8 / Bank.LANES) * Bank.LANES + lane;
        String memo = "'memo " + random.nextInt(400) + "'";
        try (Statement statement = connection.createStatement()) {
            String update = "UPDATE %s SET balance = balance + %d, memo = %s WHERE id = %d";
            if (statement.executeUpdate(update.formatted(table, amount, memo, id)) == 0) {
                statement.execute(
                        "INSERT INTO %s (id, lane, balance) VALUES (%d, %d, %d)".formatted(table, id, lane, amount));
            }
        }
    }

    /** Moves a run of accounts' money to the lane's first, which stays. */
    private void closeAccounts(String table) throws SQLException {
        int from = ROUND + random.nextInt(KEYS);
        String run = " WHERE lane = %d AND id BETWEEN %d AND %d".formatted(lane, from, from + 3 * ROUND);
        String sum = Sql.firstColumn(connection, "SELECT COALESCE(SUM(balance), 0) FROM " + table + run)
                .get(0);
        Sql.execute(
                connection,
                "UPDATE " + table + " SET balance = balance + " + sum + " WHERE id = " + lane,
                "DELETE FROM " + table + run);
    }

    /** Touches many leaves, so that its commit takes a while. */
    private void shiftInBulk() throws SQLException {
        int from = random.nextInt(KEYS);
        String run = " WHERE lane = %d AND id BETWEEN %d AND %d".formatted(lane, from, from + KEYS / 4);
        Sql.execute(
                connection,
                "UPDATE payee SET balance = balance + 5" + run,
                "UPDATE payee SET balance = balance - 5" + run);
    }
}
