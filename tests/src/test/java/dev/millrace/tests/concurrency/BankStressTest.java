package dev.millrace.tests.concurrency;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.executor.store.ResultStore;
import dev.millrace.tests.concurrency.Auditor.Level;
import dev.millrace.tests.concurrency.Bank.Totals;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Writers move money through plain H2 connections while readers at every isolation level add it up in the engine, and
 * tables are rebuilt and compacted under them. {@link PlantedFaultTest} shows that the checks can fail.
 */
class BankStressTest {
    private static final int WRITERS = 3;

    /** Checked answers per reader, and commits per writer, at the least. */
    private static final int ROUNDS = Integer.getInteger("stress.rounds", 40);

    private static final long SEED = Long.getLong("stress.seed", 1);

    private final Bank bank = new Bank();
    private final Crowd crowd = new Crowd();
    private final List<AtomicInteger> audits = new ArrayList<>();

    @ParameterizedTest(name = "on file: {0}, from kept views: {1}")
    @CsvSource({"false, false", "true, false", "true, true"})
    void noReadIsTornOrStale(boolean onFile, boolean keepsViews, @TempDir Path directory) throws Throwable {
        // In memory Millrace may also reuse results, which must be as fresh as any.
        String location = onFile
                ? directory.resolve("bank") + ";RETENTION_TIME=0;OPTIMIZE_REUSE_RESULTS=FALSE"
                : TestDatabase.newMemoryLocation();
        EngineVariant variant = EngineVariant.SMALL_PARALLEL;
        try (TestDatabase database = TestDatabase.at(
                location + ";LOCK_TIMEOUT=20000", variant, EngineVariant.newEngine(variant.options()))) {
            Bank.create(database.h2());
            Maintenance maintenance = new Maintenance(database.connectToH2(""));
            for (int lane = 0; lane < WRITERS; lane++) {
                Teller teller = new Teller(bank, database.connectToH2(""), lane, SEED);
                crowd.add("teller " + lane, () -> maintenance.betweenSchemaChanges(teller::transact));
            }
            for (Level level : Level.values()) {
                addAuditor(database.connect(keepsViews ? Bank.KEEPING_VIEWS : ""), maintenance, level);
            }
            AtomicBoolean followed = new AtomicBoolean();
            if (keepsViews) {
                addTracer(database, maintenance, followed);
            }
            AtomicInteger auditsAtLastChange = new AtomicInteger();
            crowd.add("maintenance", () -> {
                maintenance.saveAndCompact();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
                if (leastAudits() >= auditsAtLastChange.get() + 5) {
                    maintenance.changeSchema();
                    auditsAtLastChange.set(leastAudits());
                }
            });
            crowd.runUntil(() -> leastAudits() >= ROUNDS
                    && Arrays.stream(bank.finishedCommits(), 0, WRITERS).allMatch(commits -> commits >= ROUNDS)
                    && maintenance.hasMadeEverySchemaChange()
                    && followed.get() == keepsViews);
            for (String table : List.of("payer", "payee")) {
                database.assertSameInEngine("SELECT * FROM " + table + " ORDER BY id");
            }
            assertEquals(0, database.engine().budget().reserved());
        }
    }

    private void addAuditor(Connection millrace, Maintenance maintenance, Level level) throws SQLException {
        Auditor.Reader reader = () -> {
            try {
                Totals totals = Totals.query(millrace);
                return Routing.last(millrace).isEngine() ? Optional.of(totals) : Optional.empty();
            } catch (SQLException e) {
                // H2's failure must not hide one of the engine's that came before it.
                Routing.last(millrace);
                throw e;
            }
        };
        Connection h2 = ConnectionPair.inOneSession(millrace).h2();
        Auditor auditor = new Auditor(bank, maintenance, h2, reader, level, WRITERS + level.ordinal());
        AtomicInteger done = new AtomicInteger();
        audits.add(done);
        Random random = new Random(SEED + level.ordinal());
        crowd.add("auditor at " + level, () -> {
            if (random.nextInt(5) == 0) {
                auditor.auditInTransaction();
                done.incrementAndGet();
            } else if (auditor.auditInAutocommit()) {
                done.incrementAndGet();
            }
        });
    }

    /** Does what the background thread does for larger tables, and notes when a view has followed writes. */
    private void addTracer(TestDatabase database, Maintenance maintenance, AtomicBoolean followed) throws SQLException {
        StoreProbe probe =
                new StoreProbe(database.connectToH2(""), database.engine().store());
        ResultStore results = database.engine().results();
        crowd.add(
                "tracer",
                () -> maintenance.betweenSchemaChanges(() -> {
                    for (String table : List.of("PAYER", "PAYEE", "JOURNAL")) {
                        Object identity = probe.trace(table, results);
                        if (results.usage(Set.of(identity)).stream()
                                .anyMatch(view -> view.incrementalRefreshes() > 0)) {
                            followed.set(true);
                        }
                    }
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
                }));
    }

    private int leastAudits() {
        return audits.stream().mapToInt(AtomicInteger::get).min().orElseThrow();
    }
}
