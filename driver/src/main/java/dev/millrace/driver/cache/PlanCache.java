package dev.millrace.driver.cache;

import dev.millrace.driver.h2.SchemaStamp;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.optimize.Route;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One connection's recent plans, softly held. */
public final class PlanCache {
    private static final int MAX_PLANS = 128;

    /** Planning again may add this share to a run in H2. */
    private static final double REPLANNING_SHARE = 0.04;

    /** The planner is slow until it is compiled, and that must not excuse a long run. */
    private static final long ALWAYS_WORTH_REPLANNING_NANOS = 250_000_000;

    private final RecentEntries<Key, Entry> plans = new RecentEntries<>(MAX_PLANS);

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

    private record Entry(PlannedQuery query, long planningNanos) {}

    public Optional<PlannedQuery> find(Key key, SchemaStamp current) {
        return find(key, current, PlannedQuery::fitsTheData)
                .or(() -> find(key.forAnyValues(), current, PlannedQuery::sizesAreSimilar));
    }

    /**
     * A decision for H2 also serves other parameter values, to spare a fast query the planning: for good if it holds
     * for any, and for an unlimited query until {@link #ranInH2} reports a long run.
     */
    public void put(Key key, PlannedQuery query, long planningNanos) {
        Entry entry = new Entry(query, planningNanos);
        plans.put(key, entry);
        if (query.decision().route() == Route.H2 && (query.decision().holdsForAnyValues() || !query.limited())) {
            plans.put(key.forAnyValues(), entry);
        }
    }

    /** Has other values planned afresh if H2 took long enough for that to be worth it. */
    public void ranInH2(Key key, long executionNanos) {
        Entry general = plans.find(key.forAnyValues()).orElse(null);
        if (general != null && isWorthReplanning(executionNanos, general.planningNanos())) {
            plans.remove(key.forAnyValues());
        }
    }

    /** Whether planning a query again is cheap beside a run in H2 that took this long. */
    public static boolean isWorthReplanning(long executionNanos, long planningNanos) {
        return executionNanos * REPLANNING_SHARE > planningNanos || executionNanos > ALWAYS_WORTH_REPLANNING_NANOS;
    }

    public void clear() {
        plans.clear();
    }

    private Optional<PlannedQuery> find(Key key, SchemaStamp current, Predicate<PlannedQuery> fits) {
        Entry entry = plans.find(key).orElse(null);
        if (entry == null) {
            return Optional.empty();
        }
        if (entry.query().facts().holdAt(current) && fits.test(entry.query())) {
            return Optional.of(entry.query());
        }
        plans.remove(key);
        return Optional.empty();
    }
}
