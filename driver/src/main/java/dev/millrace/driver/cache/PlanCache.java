package dev.millrace.driver.cache;

import dev.millrace.driver.h2.catalog.SchemaStamp;
import dev.millrace.driver.h2.value.QueryParameters;
import java.util.Optional;

/** One connection's recent plans. */
public final class PlanCache {
    private static final int MAX_PLANS = 128;

    private final RecentEntries<Key, Entry> plans;

    /**
     * What a plan is for.
     *
     * @param text without comments, apart from hints
     */
    public record Key(String text, QueryParameters parameters, long maxRows) {
        public long bytes() {
            return 2L * text.length() + PlanSize.bytes(parameters);
        }
    }

    private record Entry(PlannedQuery query, long bytes) {}

    public PlanCache(CacheRegistry registry) {
        plans = registry.newCache(MAX_PLANS, Entry::bytes);
    }

    /** A plan that still holds. */
    public Optional<PlannedQuery> find(Key key, SchemaStamp current) {
        Optional<PlannedQuery> found = plans.find(key).map(Entry::query);
        if (found.isPresent()
                && !(found.get().facts().holdAt(current) && found.get().fitsTheData())) {
            plans.remove(key);
            return Optional.empty();
        }
        return found;
    }

    public void put(Key key, PlannedQuery query) {
        plans.put(key, new Entry(query, key.bytes() + query.bytes()));
    }

    public void remove(Key key) {
        plans.remove(key);
    }

    public void clear() {
        plans.clear();
    }
}
