package dev.millrace.driver.engine;

import dev.millrace.driver.cache.StoredSize;
import dev.millrace.driver.h2.storage.StoredTable;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
        while (!unloaded.isEmpty() && !BackgroundReading.mustYield() && load(unloaded.element(), stop)) {
            unloaded.remove();
        }
        if (unloaded.isEmpty()) {
            ended.run();
        }
        return unloaded.isEmpty();
    }

    /** False if it has given way. */
    private boolean load(Columns columns, CancelToken stop) {
        Map<Integer, SqlType> types = SnapshotSource.types(columns.definition(), columns.positions());
        return BackgroundReading.read(
                columns.table(),
                stop,
                (committed, workers) -> !fits(columns)
                        || engine.store().loadAhead(committed, types, workers, BackgroundReading::mustYield));
    }

    private boolean fits(Columns columns) {
        return StoredSize.of(columns.definition(), columns.table(), engine.samples())
                .fits(
                        columns.positions(),
                        MEMORY_SHARE * (double) engine.budget().available());
    }
}
