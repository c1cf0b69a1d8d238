package dev.millrace.driver.engine;

import dev.millrace.driver.cache.StoredSize;
import dev.millrace.driver.h2.storage.CommittedSnapshot;
import dev.millrace.driver.h2.storage.StoredTable;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.executor.task.Workers;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.type.FallbackException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;

/**
 * Loads columns into the store on an idle core, from committed rows and without a session. It gives way between two pieces,
 * and then holds nothing: the finished pieces are in the store, where a query may go on from them too.
 */
public final class BackgroundLoad implements Chores.Chore {
    /** A table may take this share of the free memory, so that running queries keep theirs. */
    private static final double MEMORY_SHARE = 0.5;

    private final Engine engine;
    private final Deque<Columns> unloaded;
    private final Runnable ended;

    /** Some columns of a table, by their positions. */
    public record Columns(BaseTable definition, StoredTable table, Set<Integer> positions) {}

    /** @param ended is run at its end, whether or not all columns could be loaded */
    public BackgroundLoad(Engine engine, List<Columns> tables, Runnable ended) {
        this.engine = engine;
        this.unloaded = new ArrayDeque<>(tables);
        this.ended = ended;
    }

    @Override
    public boolean advance(CancelToken stop) {
        while (!unloaded.isEmpty() && !mustYield() && load(unloaded.element(), stop)) {
            unloaded.remove();
        }
        if (unloaded.isEmpty()) {
            ended.run();
        }
        return unloaded.isEmpty();
    }

    /** False if it has given way. */
    private boolean load(Columns columns, CancelToken stop) {
        StoredTable table = columns.table();
        Lock reading = Lifecycle.backgroundReading();
        if (!reading.tryLock()) {
            return false;
        }
        try {
            if (stop.isCancelled() || table.isOutOfReach() || !fits(columns)) {
                return true;
            }
            CancelToken token = new CancelToken(
                    () -> stop.isCancelled() || Lifecycle.isConnectionClosing() || table.isOutOfReach());
            try (CommittedSnapshot committed = new CommittedSnapshot(table)) {
                return engine.store()
                        .loadAhead(
                                committed.snapshot(),
                                SnapshotSource.types(columns.definition(), columns.positions()),
                                new Workers(1, token),
                                BackgroundLoad::mustYield);
            }
        } catch (QueryCancelledException interrupted) {
            return false;
        } catch (FallbackException expected) {
            // The other tables may still fit, or exist.
            return true;
        } finally {
            reading.unlock();
        }
    }

    private boolean fits(Columns columns) {
        return StoredSize.of(columns.definition(), columns.table(), engine.samples())
                .fits(
                        columns.positions(),
                        MEMORY_SHARE * (double) engine.budget().available());
    }

    /** A query in the engine can use all cores. */
    private static boolean mustYield() {
        return !Lifecycle.hasIdleCore() || Workers.isAnyQueryComputing();
    }
}
