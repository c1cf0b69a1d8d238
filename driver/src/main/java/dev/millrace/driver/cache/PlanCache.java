package dev.millrace.driver.cache;

import dev.millrace.driver.h2.SchemaStamp;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.optimize.Route;
import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection's recent plans, softly held. All are dropped when the schema, a right or a setting may have changed. */
public final class PlanCache {
    private static final int MAX_PLANS = 128;

    private SoftReference<Map<Key, PlannedQuery>> plans = new SoftReference<>(null);
    private @Nullable SchemaStamp stamp;

    /**
     * What a plan is for.
     *
     * @param text without comments, apart from hints
     */
    public record Key(String text, List<Literal> parameters, long maxRows) {
        /** Stands for all parameter values. */
        Key forAnyValues() {
            return new Key(text, List.of(), -1 - Math.min(1, maxRows));
        }
    }

    public Optional<PlannedQuery> find(Key key, SchemaStamp current) {
        Map<Key, PlannedQuery> map = plans(current);
        PlannedQuery exact = map.get(key);
        if (exact != null && exact.fitsTheData()) {
            return Optional.of(exact);
        }
        return Optional.ofNullable(map.get(key.forAnyValues())).filter(PlannedQuery::sizesAreSimilar);
    }

    /**
     * A decision for H2 also serves other parameter values, to spare a fast query the planning: for good if it holds
     * for any, and for an unlimited query until {@link #reconsider} is called.
     *
     * @param plannedAt the stamp from before the query was prepared
     */
    public void put(Key key, SchemaStamp plannedAt, PlannedQuery query) {
        boolean general =
                query.decision().route() == Route.H2 && (query.decision().holdsForAnyValues() || !query.limited());
        plans(plannedAt).put(general ? key.forAnyValues() : key, query);
    }

    /** Has the query planned again next time, because H2 took long enough for that to be worth it. */
    public void reconsider(Key key) {
        Map<Key, PlannedQuery> map = plans.get();
        if (map != null) {
            map.remove(key.forAnyValues());
        }
    }

    public void clear() {
        plans.clear();
    }

    private Map<Key, PlannedQuery> plans(SchemaStamp current) {
        Map<Key, PlannedQuery> map = plans.get();
        if (map == null || stamp != current) {
            map = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
                private static final long serialVersionUID = 1L;

                @Override
                protected boolean removeEldestEntry(Map.Entry<Key, PlannedQuery> eldest) {
                    return size() > MAX_PLANS;
                }
            });
            plans = new SoftReference<>(map);
            stamp = current;
        }
        return map;
    }
}
