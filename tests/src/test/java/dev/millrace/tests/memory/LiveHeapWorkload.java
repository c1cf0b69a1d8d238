package dev.millrace.tests.memory;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.Routing;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.sql.SQLException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The program that {@link LiveHeapTest} forks. While each large query is planned and run, it stops the budget again and again,
 * collects the garbage, and prints a line with the kind of query, the heap that it has added and the bytes that are reserved.
 */
final class LiveHeapWorkload {
    private static final double FIRST_PAUSE_MILLIS = 8;
    private static final double PAUSE_GROWTH = 1.4;

    private LiveHeapWorkload() {}

    /** Takes the seed, and how many queries of each kind to run. */
    public static void main(String[] arguments) throws Exception {
        long seed = Long.parseLong(arguments[0]);
        try (TestDatabase database =
                TestDatabase.inMemory(EngineVariant.DEFAULT, LargeQueries.SCHEMA.toArray(String[]::new))) {
            // Classes take heap for good when they are first used.
            LargeQueries small = new LargeQueries(seed, 0.02);
            for (LargeQueries.Kind kind : LargeQueries.Kind.values()) {
                run(database, small.next(kind));
            }
            LargeQueries large = new LargeQueries(seed, 1);
            for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
                for (LargeQueries.Kind kind : LargeQueries.Kind.values()) {
                    watch(database, kind, large.next(kind));
                }
            }
        }
    }

    /** The heap in use once all garbage is gone, and with the options of the tests all that is softly reachable too. */
    static long liveBytes() {
        System.gc();
        // The current usage would include what other threads have taken since.
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    private static void watch(TestDatabase database, LargeQueries.Kind kind, String sql)
            throws InterruptedException, ExecutionException {
        MemoryBudget budget = database.engine().budget();
        // The first collection only ages the soft references.
        liveBytes();
        long before = liveBytes();
        FutureTask<Void> query = new FutureTask<>(() -> {
            run(database, sql);
            return null;
        });
        new Thread(query).start();
        for (double pause = FIRST_PAUSE_MILLIS; !endsWithin(query, (long) pause); pause *= PAUSE_GROWTH) {
            synchronized (budget) {
                long added = liveBytes() - before;
                long cached = database.engine().store().idleBytes();
                if (budget.reserved() > 0) {
                    System.out.println("sample " + kind + " " + (added - cached) + " " + budget.reserved());
                }
            }
        }
    }

    private static boolean endsWithin(FutureTask<Void> query, long millis)
            throws InterruptedException, ExecutionException {
        try {
            query.get(millis, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException running) {
            return false;
        }
    }

    private static void run(TestDatabase database, String sql) throws SQLException {
        Sql.execute(database.millrace(), sql);
        Routing.last(database.millrace()).assertEngine(sql.substring(0, Math.min(200, sql.length())));
    }
}
