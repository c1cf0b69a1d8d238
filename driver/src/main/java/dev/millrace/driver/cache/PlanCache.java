package dev.millrace.driver.cache;

import dev.millrace.driver.h2.QueryParameters;
import dev.millrace.driver.h2.SchemaStamp;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ValuesNode;
import java.util.Optional;
import java.util.stream.Stream;

/** One connection's recent plans. */
public final class PlanCache {
    private static final int MAX_PLANS = 128;

    /** Rough sizes on the heap: of a plan's fixed parts, of one operator with its columns, and of one value. */
    private static final int PLAN_BYTES = 4096;

    private static final int OPERATOR_BYTES = 1024;
    private static final int VALUE_BYTES = 96;

    private final RecentEntries<Key, Entry> plans;

    /**
     * What a plan is for.
     *
     * @param text without comments, apart from hints
     */
    public record Key(String text, QueryParameters parameters, long maxRows) {
        long bytes() {
            return 2L * text.length()
                    + Stream.concat(parameters.values().stream(), parameters.seen().stream())
                            .mapToLong(parameter -> VALUE_BYTES + ObjectVector.sizeOf(parameter.value()))
                            .sum();
        }
    }

    private record Entry(PlannedQuery query, long bytes) {}

    public PlanCache(CacheRoll roll) {
        plans = roll.newCache(MAX_PLANS, Entry::bytes);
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
        plans.put(
                key,
                new Entry(query, key.bytes() + bytes(query.decision().plan().root())));
    }

    public void remove(Key key) {
        plans.remove(key);
    }

    public void clear() {
        plans.clear();
    }

    /** An estimate of what a plan takes on the heap. */
    public static long bytes(Plan plan) {
        return PLAN_BYTES
                + Plans.find(plan, Plan.class).stream()
                        .mapToLong(node -> OPERATOR_BYTES + (long) VALUE_BYTES * values(node))
                        .sum();
    }

    private static int values(Plan node) {
        return node instanceof ValuesNode constant
                ? constant.rows().size() * constant.outputs().size()
                : node.expressions().stream().mapToInt(Scalars::size).sum();
    }
}
