package dev.millrace.executor.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.evaluate.ConditionCompiler;
import dev.millrace.executor.evaluate.Conjunction;
import dev.millrace.executor.hash.GroupTable;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.FilterOperator;
import dev.millrace.executor.operator.ScanSource;
import dev.millrace.executor.profile.OperatorProfile;
import dev.millrace.executor.profile.OperatorProfile.Figure;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.store.TableData;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.DomainTranslator;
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
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Runs the scans of one execution. A table is opened when it is first read, with all columns that any scan needs. */
final class Scans implements AutoCloseable {
    private final DataSource provider;
    private final ExecutionContext context;
    private final Map<BaseTable, Set<Integer>> neededColumns = new HashMap<>();
    private final Map<BaseTable, TableData> opened = new HashMap<>();
    private final Map<Integer, KeyFilter> dynamicFilters = new HashMap<>();

    private final Set<Integer> lookUpIds = new HashSet<>();
    private final Map<Integer, List<Literal>> lookUpKeys = new HashMap<>();

    Scans(Plan root, DataSource provider, ExecutionContext context) {
        this.provider = provider;
        this.context = context;
        Plans.find(root, H2QueryNode.class)
                .forEach(query -> query.lookUp().ifPresent(filter -> lookUpIds.add(filter.id())));
        for (ScanNode scan : Plans.find(root, ScanNode.class)) {
            neededColumns
                    .computeIfAbsent(scan.table(), table -> new TreeSet<>())
                    .addAll(scan.columns());
        }
    }

    /** Makes the keys of a join's build side available to the scans and look-ups of its probe side. */
    void publish(DynamicFilter filter, Vector keys, int count) {
        if (lookUpIds.contains(filter.id())) {
            GroupTable distinct = new GroupTable(List.of(filter.key().type()), context.host(), context.memory());
            int[] groups = new int[context.batchSize()];
            new RowSet(new Vector[] {keys}, count)
                    .forEachBatch(
                            context.batchSize(), context.token(), (batch, from) -> distinct.assign(batch, groups));
            Vector values = distinct.keys().column(0);
            lookUpKeys.put(
                    filter.id(),
                    IntStream.range(0, distinct.size())
                            .filter(row -> !values.isNull(row))
                            .mapToObj(row ->
                                    new Literal(values.get(row), filter.key().type()))
                            .toList());
        } else if (keys instanceof LongVector values) {
            dynamicFilters.put(filter.id(), new KeyFilter(values, count, context.memory()));
        }
    }

    RowSet query(H2QueryNode query) {
        List<Literal> keys = query.lookUp()
                .map(filter -> requireNonNull(lookUpKeys.get(filter.id())))
                .orElse(List.of());
        context.profile().add(Figure.LOOK_UPS, keys.size());
        return provider.query(query, keys, context.memory());
    }

    /** Pushes the wanted columns of the rows that satisfy the conjuncts. */
    void run(ScanNode scan, List<Scalar> conjuncts, List<Symbol> wanted, Pipeline output) {
        List<Symbol> layout = scan.outputs();
        List<DynamicFilter> published =
                Lists.filter(scan.dynamicFilters(), filter -> dynamicFilters.containsKey(filter.id()));
        List<ScanSource.SegmentTest> tests = new ArrayList<>();
        DomainTranslator.extract(conjuncts)
                .domains()
                .forEach((symbol, domain) -> tests.add(ScanSource.SegmentTest.of(scan.columnOf(symbol), domain)));
        List<ScanSource.SegmentTest> written = List.copyOf(tests);
        for (DynamicFilter filter : published) {
            KeyFilter keys = requireNonNull(dynamicFilters.get(filter.id()));
            tests.add(new ScanSource.SegmentTest(
                    scan.columnOf((Symbol) filter.key()), segment -> keys.overlaps(segment.min(), segment.max())));
        }
        Pipeline pipeline = conjuncts.isEmpty() && published.isEmpty()
                ? output.selecting(wanted, layout)
                : output.after(next -> {
                    List<Conjunction.Term> terms = new ArrayList<>(
                            new ConditionCompiler(layout, context.host(), context.memory()).terms(conjuncts));
                    published.forEach(filter -> terms.add(term(filter, scan, !conjuncts.isEmpty())));
                    return new FilterOperator(new Conjunction(terms), ExecutionContext.positions(wanted, layout), next);
                });
        if (conjuncts.isEmpty()) {
            read(scan, written, tests, pipeline);
        } else {
            // So far the work was the filter's.
            Probe.measure(context.profile(), scan, pipeline, measured -> read(scan, written, tests, measured));
        }
    }

    @Override
    public void close() {
        opened.values().forEach(TableData::close);
        opened.clear();
    }

    /** @param written those of the tests that come from the query's own conditions */
    private void read(
            ScanNode scan, List<ScanSource.SegmentTest> written, List<ScanSource.SegmentTest> tests, Pipeline output) {
        Profile profile = context.profile();
        long start = System.nanoTime();
        TableData table =
                opened.computeIfAbsent(scan.table(), key -> provider.open(key, requireNonNull(neededColumns.get(key))));
        profile.add(Figure.LOADING_NANOS, System.nanoTime() - start);
        int[] columns = scan.columns().stream().mapToInt(Integer::intValue).toArray();
        ScanSource source = new ScanSource(table, columns, tests, context.batchSize());
        if (profile.isOn()) {
            int all = new ScanSource(table, columns, List.of(), context.batchSize()).morsels();
            int matching = new ScanSource(table, columns, written, context.batchSize()).morsels();
            profile.add(Figure.SEGMENTS, all);
            profile.add(Figure.SKIPPED_SEGMENTS, all - source.morsels());
            profile.add(Figure.DYNAMICALLY_SKIPPED_SEGMENTS, matching - source.morsels());
        }
        output.run(source, context.workers());
    }

    /** @param inFilter whether the term runs in the filter above the scan, on rows that the scan has counted as its own */
    private Conjunction.Term term(DynamicFilter filter, ScanNode scan, boolean inFilter) {
        KeyFilter keys = requireNonNull(dynamicFilters.get(filter.id()));
        int column = scan.outputs().indexOf(filter.key());
        Condition condition = (batch, rows) -> keys.select((LongVector) batch.vector(column), batch.size(), rows);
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
