package dev.millrace.executor.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.hash.GroupTable;
import dev.millrace.executor.hash.KeyEncoder;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Takes the keys of build sides to the scans and look-ups of one execution. Only the statement's thread uses it. */
final class DynamicFilters {
    /** A literal, its boxed value and its place in the list. */
    private static final long LOOK_UP_KEY_BYTES = 56;

    private final ExecutionContext context;
    private final Map<Integer, List<SqlType>> testedTypes = new HashMap<>();
    private final Set<Integer> lookUpIds = new HashSet<>();
    private final Map<Integer, Runnable> publishers = new HashMap<>();
    private final Map<Integer, PublishedKeys> published = new HashMap<>();
    private final Map<Integer, List<Literal>> lookUpKeys = new HashMap<>();

    DynamicFilters(Plan root, ExecutionContext context) {
        this.context = context;
        Plans.forEach(root, node -> {
            if (node instanceof H2QueryNode query) {
                query.lookUp().ifPresent(filter -> lookUpIds.add(filter.id()));
            } else if (node instanceof ScanNode scan) {
                for (DynamicFilter filter : scan.dynamicFilters()) {
                    testedTypes
                            .computeIfAbsent(filter.id(), id -> new ArrayList<>())
                            .add(filter.key().type());
                }
            }
        });
    }

    /** Says how to have a filter published before its join's turn has come. */
    void offer(DynamicFilter filter, Runnable publisher) {
        publishers.put(filter.id(), publisher);
    }

    /** Nothing if its join is not there to ask, or is itself waiting for the caller. */
    Optional<PublishedKeys> demand(DynamicFilter filter) {
        Runnable publisher = publishers.remove(filter.id());
        if (publisher != null && !published.containsKey(filter.id())) {
            publisher.run();
        }
        return Optional.ofNullable(published.get(filter.id()));
    }

    /** @param memory must stay reserved, like the build side, while scans may ask for the filter */
    void publish(DynamicFilter filter, BuildSide build, Reservation memory) {
        Vector keys = build.column(filter.key());
        int count = build.rows().size();
        if (isLookUp(filter)) {
            lookUpKeys.put(filter.id(), distinctLiterals(filter.key().type(), keys, count, memory));
            return;
        }
        Optional<KeyFilter> numbers = testsNumbers(filter)
                ? build.readyFilter(filter.key()).or(() -> KeyFilter.of(keys, count, memory))
                : Optional.empty();
        LongVector values = keys instanceof LongVector longs && longs.codec().scale() == 0 ? longs : null;
        published.put(
                filter.id(),
                numbers.isPresent()
                        ? new PublishedKeys.Numbers(numbers.get(), values, count)
                        : new PublishedKeys.Hashed(build.table(filter.key(), commonType(filter)), count));
    }

    /** For a build side that is not in memory. The keys are not kept, so there is a filter only for numbers. */
    void publish(DynamicFilter filter, Vector keys, int count, Reservation memory) {
        if (isLookUp(filter)) {
            lookUpKeys.put(filter.id(), distinctLiterals(filter.key().type(), keys, count, memory));
        } else if (testsNumbers(filter)) {
            KeyFilter.of(keys, count, memory)
                    .ifPresent(numbers -> published.put(filter.id(), new PublishedKeys.Numbers(numbers, null, count)));
        }
    }

    /** Drops what was published, so that its memory can be released. */
    void withdraw(DynamicFilter filter) {
        publishers.remove(filter.id());
        published.remove(filter.id());
        lookUpKeys.remove(filter.id());
    }

    boolean isLookUp(DynamicFilter filter) {
        return lookUpIds.contains(filter.id());
    }

    List<Literal> lookUpKeys(DynamicFilter filter) {
        return requireNonNull(lookUpKeys.get(filter.id()));
    }

    private boolean testsNumbers(DynamicFilter filter) {
        return types(filter).stream().allMatch(DynamicFilter::testsNumbers);
    }

    private SqlType commonType(DynamicFilter filter) {
        return types(filter).stream().reduce(KeyEncoder::commonType).orElseThrow();
    }

    private List<SqlType> types(DynamicFilter filter) {
        return Lists.append(
                testedTypes.getOrDefault(filter.id(), List.of()), filter.key().type());
    }

    private List<Literal> distinctLiterals(SqlType type, Vector keys, int count, Reservation memory) {
        GroupTable distinct = new GroupTable(List.of(type), context.host(), memory, LoopCache.NONE, context.token());
        int[] groups = new int[context.batchSize()];
        new RowSet(new Vector[] {keys}, count)
                .forEachBatch(
                        context.batchSize(), context.token(), memory, (batch, from) -> distinct.assign(batch, groups));
        distinct.releaseIndex();
        memory.reserve(LOOK_UP_KEY_BYTES * distinct.size());
        Vector values = distinct.keys().column(0);
        return IntStream.range(0, distinct.size())
                .filter(row -> !values.isNull(row))
                .mapToObj(row -> new Literal(values.get(row), type))
                .toList();
    }
}
