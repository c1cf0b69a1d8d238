package dev.millrace.tests.concurrency;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.Segment;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.tests.concurrency.Auditor.Level;
import dev.millrace.tests.concurrency.Bank.Totals;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.ForwardingSnapshot;
import dev.millrace.tests.harness.StoreProbe;
import dev.millrace.tests.harness.TestDatabase;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Breaks the protocol between H2 and the column store, one step at a time: the checks of the stress test must notice. */
class PlantedFaultTest {
    private static final int WRITERS = 2;
    private static final int LANE_COLUMN = 1;
    private static final int BALANCE_COLUMN = 2;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final AtomicInteger audits = new AtomicInteger();

    enum Fault {
        SNAPSHOT_PER_TABLE,
        CHANGES_IGNORED,
        ONE_CHANGE_MISSED,
        COMMITTING_TRANSACTIONS_UNSEEN,
        OPEN_TRANSACTIONS_SEEN,
        UNCOMMITTED_ENTRIES_UNTRACKED,
        OWN_WRITES_IGNORED
    }

    @ParameterizedTest
    @EnumSource
    void faultIsCaught(Fault fault) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        assertThrows(Bank.WrongRead.class, () -> run(EnumSet.of(fault), () -> System.nanoTime() - deadline > 0));
    }

    @Test
    void withoutAFaultTheSameRunPasses() throws Throwable {
        run(EnumSet.noneOf(Fault.class), () -> audits.get() >= 300);
    }

    private void run(Set<Fault> faults, BooleanSupplier done) throws Throwable {
        try (TestDatabase database = TestDatabase.inMemory(EngineVariant.SMALL_PARALLEL)) {
            Bank.create(database.h2());
            Bank bank = new Bank();
            Crowd crowd = new Crowd();
            for (int lane = 0; lane < WRITERS; lane++) {
                crowd.add("teller " + lane, new Teller(bank, database.connectToH2(""), lane, 1)::transact);
            }
            // Only a reader above READ COMMITTED has own writes that lie outside its snapshot.
            boolean writes = faults.isEmpty() || faults.contains(Fault.OWN_WRITES_IGNORED);
            Level level = writes ? Level.SNAPSHOT : Level.READ_COMMITTED;
            Connection h2 = database.connectToH2("");
            StoreProbe probe = new StoreProbe(h2, database.engine().store(), snapshot -> planted(faults, snapshot));
            Auditor auditor = new Auditor(
                    bank, new Maintenance(h2), h2, () -> Optional.of(totals(probe, faults)), level, WRITERS);
            crowd.add("auditor", () -> {
                auditor.auditInAutocommit();
                if (audits.incrementAndGet() % 10 == 0 && writes) {
                    auditor.auditInTransaction();
                }
            });
            crowd.runUntil(done);
        }
    }

    private static Totals totals(StoreProbe probe, Set<Fault> faults) {
        List<String> names = List.of("PAYER", "PAYEE", "JOURNAL");
        List<TableData> tables = faults.contains(Fault.SNAPSHOT_PER_TABLE)
                ? names.stream()
                        .map(name -> probe.open(name, LANE_COLUMN, BALANCE_COLUMN))
                        .toList()
                : probe.open(names, LANE_COLUMN, BALANCE_COLUMN);
        return new Totals(
                sumAndClose(tables.get(0), -1),
                sumAndClose(tables.get(1), 1),
                sumAndClose(tables.get(2), 1),
                Bank.NOTICES);
    }

    private static List<Long> sumAndClose(TableData table, int sign) {
        try (table) {
            long[] sums = new long[Bank.LANES];
            for (int segment = 0; segment < table.segmentCount(); segment++) {
                int rows = table.rows(segment);
                long[] lanes = values(table.segment(LANE_COLUMN, segment), rows);
                long[] balances = values(table.segment(BALANCE_COLUMN, segment), rows);
                for (int row = 0; row < rows; row++) {
                    sums[(int) lanes[row]] += sign * balances[row];
                }
            }
            return Arrays.stream(sums).boxed().toList();
        }
    }

    private static long[] values(Segment segment, int rows) {
        return ((LongVector) segment.slice(0, rows, new VectorBuffer())).values();
    }

    /** The product has no switches for faults, so some are planted in the private fields of its snapshot. */
    private static TableSnapshot planted(Set<Fault> faults, TableSnapshot real) {
        if (faults.contains(Fault.COMMITTING_TRANSACTIONS_UNSEEN) || faults.contains(Fault.OPEN_TRANSACTIONS_SEEN)) {
            IntPredicate visible = transaction -> faults.contains(Fault.OPEN_TRANSACTIONS_SEEN);
            set(real, "visible", visible);
        }
        if (faults.contains(Fault.OWN_WRITES_IGNORED)) {
            set(real, "ownWrites", new TreeMap<>());
        }
        return new ForwardingSnapshot(real) {
            @Override
            public List<KeyRange> differencesFrom(Fingerprint earlier) {
                List<KeyRange> ranges = super.differencesFrom(earlier);
                if (earlier != null && faults.contains(Fault.CHANGES_IGNORED)) {
                    return List.of();
                }
                return ranges.size() > 1 && faults.contains(Fault.ONE_CHANGE_MISSED)
                        ? ranges.subList(1, ranges.size())
                        : ranges;
            }

            @Override
            public Fingerprint fingerprint() {
                if (faults.contains(Fault.UNCOMMITTED_ENTRIES_UNTRACKED)) {
                    set(real, "uncommittedRead", new HashMap<>());
                }
                return super.fingerprint();
            }
        };
    }

    private static void set(TableSnapshot snapshot, String name, Object value) {
        try {
            Field field = snapshot.getClass().getDeclaredField(name);
            field.setAccessible(true);
            field.set(snapshot, value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
