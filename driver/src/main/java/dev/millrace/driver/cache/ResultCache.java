package dev.millrace.driver.cache;

import dev.millrace.driver.h2.result.H2Results;
import dev.millrace.driver.h2.storage.TableRoots;
import dev.millrace.executor.store.ResultStore;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.plan.ForeignScanNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import java.util.Optional;

/** The last result of each of one connection's recent queries, by exact text, as H2 keeps its own. */
public final class ResultCache {
    /** As many as H2 keeps statements for, by default. */
    private static final int MAX_RESULTS = 8;

    /** About what a value takes once it has been handed to H2. */
    private static final int H2_VALUE_BYTES = 48;

    private final RecentEntries<String, Entry> results;

    /**
     * The rows of one run.
     *
     * @param roots the state of the tables that they were computed from
     */
    public record Entry(PlanCache.Key key, PlannedQuery query, TableRoots roots, H2Results.Result rows, long bytes) {}

    public ResultCache(CacheRegistry registry) {
        results = registry.newCache(MAX_RESULTS, Entry::bytes);
    }

    /** The last result of a text, unless a table has visibly changed since. */
    public Optional<Entry> find(String sql) {
        Optional<Entry> found = results.find(sql);
        if (found.isPresent() && !found.get().roots().areLatest()) {
            results.remove(sql);
            return Optional.empty();
        }
        return found;
    }

    /** Does nothing for a query that could give other rows on the same tables, as one with CURRENT_DATE does. */
    public void put(String sql, PlanCache.Key key, PlannedQuery query, TableRoots roots, RowSet result) {
        Plan plan = query.decision().plan().root();
        if (query.prepared().deterministic() && !Plans.contains(plan, ResultCache::mayChangeUnseen)) {
            RowSet rows = result.detached();
            long bytes = 2L * sql.length()
                    + key.bytes()
                    + query.bytes()
                    + ResultStore.bytes(rows)
                    + (long) H2_VALUE_BYTES * rows.size() * (rows.width() + 1);
            results.put(
                    sql,
                    new Entry(
                            key,
                            query,
                            roots,
                            H2Results.repeatable(query.prepared().columns(), rows),
                            bytes));
        }
    }

    private static boolean mayChangeUnseen(Plan node) {
        return node instanceof ForeignScanNode || node.expressions().stream().anyMatch(Scalars::readsSession);
    }

    public void clear() {
        results.clear();
    }
}
