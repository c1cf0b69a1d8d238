package dev.millrace.driver.cache;

import dev.millrace.driver.h2.storage.StoredTable;
import dev.millrace.planner.catalog.BaseTable;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The row counts and samples that a planning has seen. They stay as they were first read, whatever is written since. */
public final class TakenSamples {
    private final Samples source;
    private final boolean exact;
    private final Map<BaseTable, TableSample> samples = new ConcurrentHashMap<>();
    private final Map<BaseTable, Long> rowCounts = new ConcurrentHashMap<>();

    /** @param exact whether to take each sample from the table as it is, rather than accept a slightly older one */
    public TakenSamples(Samples source, boolean exact) {
        this.source = source;
        this.exact = exact;
    }

    TableSample sample(BaseTable table, StoredTable stored) {
        return samples.computeIfAbsent(table, key -> source.of(stored, exact));
    }

    long rowCount(BaseTable table, StoredTable stored) {
        return rowCounts.computeIfAbsent(table, key -> stored.rowCount());
    }

    Collection<TableSample> samples() {
        return samples.values();
    }
}
