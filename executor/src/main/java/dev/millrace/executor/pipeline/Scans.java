package dev.millrace.executor.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.evaluate.ConditionCompiler;
import dev.millrace.executor.evaluate.Conjunction;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.hash.GroupTable;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.FilterOperator;
import dev.millrace.executor.operator.ScanSource;
import dev.millrace.executor.profile.OperatorProfile;
import dev.millrace.executor.profile.OperatorProfile.Figure;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs the scans of one execution. A table is opened when it is first read, with all columns that any scan needs. */
final class Scans implements AutoCloseable {
    /** A literal, its boxed value and its place in the list. */
    private static final long LOOK_UP_KEY_BYTES = 56;

    /** What H2 makes of each character of generated SQL. */
    private static final long PREPARED_CHARACTER_BYTES = 32;

    private static final int SEGMENTS_WORTH_FITTING = 8;

    /** A filter reads narrow arrays and drops most rows, so it takes so many batches at once. */
    private static final int FILTERED_BATCHES = 4;

    private final DataSource provider;
    private final ExecutionContext context;
    private final TableAccess tables;
    private final Map<Integer, KeyFilter> dynamicFilters = new HashMap<>();

    private final Set<Integer> lookUpIds = new HashSet<>();
    private final Map<Integer, List<Literal>> lookUpKeys = new HashMap<>();

    Scans(Plan root, DataSource provider, TableAccess tables, ExecutionContext context) {
        this.tables = tables;
        this.provider = provider;
        this.context = context;
        Plans.find(root, H2QueryNode.class)
                .forEach(query -> query.lookUp().ifPresent(filter -> lookUpIds.add(filter.id())));
    }

    /** Makes the keys of a join's build side available to the scans and look-ups of its probe side. */
    void publish(DynamicFilter filter, Vector keys, int count, Reservation memory) {
        if (isLookUp(filter)) {
            GroupTable distinct = new GroupTable(
                    List.of(filter.key().type()), context.host(), memory, LoopCache.NONE, context.token());
            int[] groups = new int[context.batchSize()];
            new RowSet(new Vector[] {keys}, count)
                    .forEachBatch(
                            context.batchSize(),
                            context.token(),
                            memory,
                            (batch, from) -> distinct.assign(batch, groups));
            distinct.releaseIndex();
            memory.reserve(LOOK_UP_KEY_BYTES * distinct.size());
            Vector values = distinct.keys().column(0);
            lookUpKeys.put(
                    filter.id(),
                    IntStream.range(0, distinct.size())
                            .filter(row -> !values.isNull(row))
                            .mapToObj(row ->
                                    new Literal(values.get(row), filter.key().type()))
                            .toList());
        } else {
            KeyFilter.of(keys, count, memory).ifPresent(values -> publish(filter, values));
        }
    }

    /** The same, for a filter that is no look-up. */
    void publish(DynamicFilter filter, KeyFilter keys) {
        dynamicFilters.put(filter.id(), keys);
    }

    boolean isLookUp(DynamicFilter filter) {
        return lookUpIds.contains(filter.id());
    }

    /** Drops what was published, so that its memory can be released. */
    void withdraw(DynamicFilter filter) {
        dynamicFilters.remove(filter.id());
        lookUpKeys.remove(filter.id());
    }

    RowSet query(H2QueryNode query, Reservation memory) {
        try (Reservation prepared = memory.part()) {
            prepared.reserve(preparedBytes(query));
            return provider.query(query, keysFor(query), memory);
        }
    }

    void query(H2QueryNode query, Consumer<Batch> rows) {
        try (Reservation prepared = context.memory().part()) {
            prepared.reserve(preparedBytes(query));
            provider.stream(query, keysFor(query), rows);
        }
    }

    /** Pushes the wanted columns of the rows that satisfy the conjuncts. */
    void run(ScanNode scan, List<Scalar> conjuncts, List<Symbol> wanted, Outlet output) {
        try (Reservation filterMemory = context.memory().part()) {
            run(scan, conjuncts, wanted, output, filterMemory);
        }
    }

    private void run(
            ScanNode scan, List<Scalar> conjuncts, List<Symbol> wanted, Outlet output, Reservation filterMemory) {
        List<Symbol> layout = scan.outputs();
        List<DynamicFilter> published =
                Lists.filter(scan.dynamicFilters(), filter -> dynamicFilters.containsKey(filter.id()));
        List<ScanSource.SegmentTest> tests = new ArrayList<>();
        context.forEvaluators(filterMemory)
                .domains(conjuncts)
                .domains()
                .forEach((symbol, domain) -> tests.add(ScanSource.SegmentTest.of(scan.columnOf(symbol), domain)));
        List<ScanSource.SegmentTest> written = List.copyOf(tests);
        for (DynamicFilter filter : published) {
            KeyFilter keys = requireNonNull(dynamicFilters.get(filter.id()));
            tests.add(new ScanSource.SegmentTest(
                    scan.columnOf((Symbol) filter.key()),
                    (codec, min, max, mayHaveNulls) -> codec.scale() > 0 || keys.overlaps(min, max)));
        }
        Map<DynamicFilter, KeyFilter> fitted = new HashMap<>();
        boolean filtered = !conjuncts.isEmpty() || !published.isEmpty();
        int batchSize = context.batchSize() * (filtered ? FILTERED_BATCHES : 1);
        Outlet pipeline = !filtered
                ? output.selecting(wanted, layout)
                : output.after((next, own) -> {
                    List<Conjunction.Term> terms = new ArrayList<>(new ConditionCompiler(layout, own).terms(conjuncts));
                    for (DynamicFilter filter : published) {
                        KeyFilter keys = fitted.computeIfAbsent(filter, absent -> fit(filter, scan, filterMemory));
                        terms.add(term(
                                keys,
                                scan.outputs().indexOf(filter.key()),
                                scan,
                                !conjuncts.isEmpty(),
                                own.newBuffer()));
                    }
                    return new FilterOperator(
                            new Conjunction(terms, context.loops(), own),
                            ExecutionContext.positions(wanted, layout),
                            context.batchSize(),
                            own.memory(),
                            next);
                });

        if (conjuncts.isEmpty()) {
            read(scan, written, tests, batchSize, pipeline);
        } else {
            // So far the work was the filter's.
            Meter.measure(
                    context.profile(), scan, pipeline, measured -> read(scan, written, tests, batchSize, measured));
        }
    }

    @Override
    public void close() {
        tables.close();
    }

    private static long preparedBytes(H2QueryNode query) {
        return PREPARED_CHARACTER_BYTES * query.sql().length();
    }

    private List<Literal> keysFor(H2QueryNode query) {
        List<Literal> keys = query.lookUp()
                .map(filter -> requireNonNull(lookUpKeys.get(filter.id())))
                .orElse(List.of());
        context.profile().add(Figure.LOOK_UPS, keys.size());
        return keys;
    }

    /** @param written those of the tests that come from the query's own conditions */
    private void read(
            ScanNode scan,
            List<ScanSource.SegmentTest> written,
            List<ScanSource.SegmentTest> tests,
            int batchSize,
            Outlet output) {
        Profile profile = context.profile();
        long start = System.nanoTime();
        TableData table = tables.open(scan.table()).orElse(null);
        profile.add(Figure.LOADING_NANOS, System.nanoTime() - start);
        if (table == null) {
            output.run(tables.inPieces(scan), context);
            return;
        }
        int[] columns = scan.columns().stream().mapToInt(Integer::intValue).toArray();
        ScanSource source = new ScanSource(table, columns, tests, batchSize);
        if (profile.isOn()) {
            int all = new ScanSource(table, columns, List.of(), context.batchSize()).morsels();
            int matching = new ScanSource(table, columns, written, context.batchSize()).morsels();
            profile.add(Figure.SEGMENTS, all);
            profile.add(Figure.SKIPPED_SEGMENTS, all - source.morsels());
            profile.add(Figure.DYNAMICALLY_SKIPPED_SEGMENTS, matching - source.morsels());
        }
        try {
            output.run(source, context);
        } finally {
            tables.scanEnded();
        }
    }

    /** A dynamic filter in its fastest form for the scanned column. Making that pays only on a large table. */
    private KeyFilter fit(DynamicFilter filter, ScanNode scan, Reservation memory) {
        KeyFilter keys = requireNonNull(dynamicFilters.get(filter.id()));
        return tables.ifOpen(scan.table())
                .filter(table -> table.segmentCount() >= SEGMENTS_WORTH_FITTING)
                .map(table -> table.zones(scan.columnOf((Symbol) filter.key())))
                .map(zones -> keys.forValuesIn(zones.min(), zones.max(), memory))
                .orElse(keys);
    }

    /** @param inFilter whether the term runs in the filter above the scan, on rows that the scan has counted as its own */
    private Conjunction.Term term(KeyFilter keys, int column, ScanNode scan, boolean inFilter, VectorBuffer scratch) {
        Condition condition = new KeyCondition(keys, column, scratch);
        OperatorProfile figures = context.profile().find(scan).orElse(null);
        Condition counted = figures == null
                ? condition
                : (batch, rows) -> {
                    int kept = condition.select(batch, rows);
                    figures.add(Figure.DYNAMICALLY_REMOVED_ROWS, batch.size() - kept);
                    figures.add(Figure.ROWS, inFilter ? kept - batch.size() : 0);
                    return kept;
                };
        return new Conjunction.Term(counted, 1.5, false, true);
    }
}
