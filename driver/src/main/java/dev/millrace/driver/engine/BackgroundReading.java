package dev.millrace.driver.engine;

import dev.millrace.driver.h2.storage.CommittedSnapshot;
import dev.millrace.driver.h2.storage.StoredTable;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.executor.task.Workers;
import dev.millrace.planner.type.FallbackException;
import java.util.concurrent.locks.Lock;
import java.util.function.BiPredicate;

/** Reads a table's committed rows for a chore, without a session and without getting in the way of statements. */
final class BackgroundReading {
    private BackgroundReading() {}

    /** A query in the engine can use all cores. */
    static boolean mustYield() {
        return !Lifecycle.hasIdleCore() || Workers.isAnyQueryComputing();
    }

    /**
     * False if it has given way, and is to be tried again.
     *
     * @param work tells the same
     */
    static boolean read(StoredTable table, CancelToken stop, BiPredicate<TableSnapshot, Workers> work) {
        Lock reading = Lifecycle.backgroundReading();
        if (!reading.tryLock()) {
            return false;
        }
        try {
            if (stop.isCancelled() || table.isOutOfReach()) {
                return true;
            }
            CancelToken token = new CancelToken(
                    () -> stop.isCancelled() || Lifecycle.isConnectionClosing() || table.isOutOfReach());
            try (CommittedSnapshot committed = new CommittedSnapshot(table)) {
                return work.test(committed.snapshot(), new Workers(1, token));
            }
        } catch (QueryCancelledException interrupted) {
            return false;
        } catch (FallbackException expected) {
            // The table does not fit, or is gone. Others may still be read.
            return true;
        } finally {
            reading.unlock();
        }
    }
}
