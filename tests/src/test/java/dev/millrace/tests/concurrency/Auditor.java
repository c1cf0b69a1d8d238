package dev.millrace.tests.concurrency;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.tests.concurrency.Bank.Totals;
import dev.millrace.tests.harness.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Optional;

/** Reads the {@link Bank} at one isolation level, and checks each answer against what that level promises. */
final class Auditor {
    private static final int OWN_AMOUNT = 7;

    private final Bank bank;
    private final Maintenance maintenance;
    private final Connection h2;
    private final Reader reader;
    private final Level level;
    private final int lane;

    enum Level {
        READ_UNCOMMITTED,
        READ_COMMITTED,
        REPEATABLE_READ,
        SNAPSHOT,
        SERIALIZABLE;

        boolean repeats() {
            return compareTo(REPEATABLE_READ) >= 0;
        }
    }

    /** Gets the totals in the auditor's session. */
    interface Reader {
        /** Nothing if H2 answered instead of the engine. */
        Optional<Totals> read() throws SQLException;
    }

    /** @param h2 the reader's session, without Millrace */
    Auditor(Bank bank, Maintenance maintenance, Connection h2, Reader reader, Level level, int lane)
            throws SQLException {
        this.bank = bank;
        this.maintenance = maintenance;
        this.h2 = h2;
        this.reader = reader;
        this.level = level;
        this.lane = lane;
        Sql.execute(
                h2,
                "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL "
                        + level.name().replace('_', ' '));
    }

    /** One statement, which may meet DDL. Tells whether the engine answered it. */
    boolean auditInAutocommit() throws SQLException {
        h2.setAutoCommit(true);
        long schema = maintenance.schemaVersion();
        long[] finished = bank.finishedCommits();
        Optional<Totals> totals;
        try {
            totals = reader.read();
        } catch (SQLException e) {
            // H2's own queries fail too while a table is rebuilt.
            if (maintenance.schemaChangedSince(schema)) {
                return false;
            }
            throw e;
        }
        assertTrue(totals.isPresent() || maintenance.schemaChangedSince(schema), "the engine did not answer");
        totals.ifPresent(seen -> check(seen, finished, 0));
        return totals.isPresent();
    }

    /** Several statements and a write between them, while the writers go on. */
    void auditInTransaction() throws SQLException {
        maintenance.betweenSchemaChanges(() -> {
            h2.setAutoCommit(false);
            try {
                long[] atStart = bank.finishedCommits();
                Totals first = read(atStart, 0);
                Savepoint savepoint = h2.setSavepoint();
                Sql.execute(h2, "UPDATE payee SET balance = " + OWN_AMOUNT + " WHERE id = " + lane);
                Totals afterWriting = read(level.repeats() ? atStart : bank.finishedCommits(), OWN_AMOUNT);
                if (level.repeats()) {
                    Bank.check(afterWriting.equals(Totals.askOracle(h2)), "not H2's answer", afterWriting);
                }
                h2.rollback(savepoint);
                Totals last = read(level.repeats() ? atStart : bank.finishedCommits(), 0);
                Bank.check(!level.repeats() || last.equals(first), "not a repetition of " + first, last);
            } finally {
                h2.rollback();
            }
        });
    }

    private Totals read(long[] finished, long ownAmount) throws SQLException {
        Totals totals = reader.read().orElseThrow(() -> new AssertionError("the engine did not answer"));
        check(totals, finished, ownAmount);
        return totals;
    }

    private void check(Totals totals, long[] finished, long ownAmount) {
        Bank.check(totals.received().get(lane) == ownAmount, "not the session's own " + ownAmount, totals);
        for (int other = 0; other < Bank.LANES; other++) {
            if (level == Level.READ_UNCOMMITTED) {
                // An UPDATE may remove a row before it adds it again, so only a table of inserts has a lower bound.
                Bank.check(totals.journalled().get(other) >= finished[other], "stale in lane " + other, totals);
            } else if (other != lane) {
                bank.checkCommitted(totals, other, finished[other]);
            }
        }
        Bank.check(level == Level.READ_UNCOMMITTED || totals.notices() % Bank.NOTICES == 0, "part of a table", totals);
    }
}
