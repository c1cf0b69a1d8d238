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
        return provider.query(
                query,
                query.lookUp()
                        .map(filter -> requireNonNull(lookUpKeys.get(filter.id())))
                        .orElse(List.of()),
                context.memory());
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
                    published.forEach(filter -> terms.add(term(filter, layout)));
                    return new FilterOperator(new Conjunction(terms), ExecutionContext.positions(wanted, layout), next);
                });
        TableData table =
                opened.computeIfAbsent(scan.table(), key -> provider.open(key, requireNonNull(neededColumns.get(key))));
        int[] columns = scan.columns().stream().mapToInt(Integer::intValue).toArray();
        pipeline.run(new ScanSource(table, columns, tests, context.batchSize()), context.workers());
    }

    @Override
    public void close() {
        opened.values().forEach(TableData::close);
        opened.clear();
    }

    private Conjunction.Term term(DynamicFilter filter, List<Symbol> layout) {
        KeyFilter keys = requireNonNull(dynamicFilters.get(filter.id()));
        int column = layout.indexOf(filter.key());
        Condition condition = (batch, rows) -> keys.select((LongVector) batch.vector(column), batch.size(), rows);
        return new Conjunction.Term(condition, 1.5, false, true);
    }
}
