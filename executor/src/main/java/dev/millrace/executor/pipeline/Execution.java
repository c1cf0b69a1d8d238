package dev.millrace.executor.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.evaluate.ConditionCompiler;
import dev.millrace.executor.operator.AggregateSink;
import dev.millrace.executor.operator.CollectSink;
import dev.millrace.executor.operator.DistinctMarker;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.FilterOperator;
import dev.millrace.executor.operator.ProjectOperator;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.operator.TopNSink;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.plan.WithNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of a physical plan. Each operator is asked to push certain columns into a pipeline. A streaming one adds its
 * stage and asks its input; a blocking one runs its input into a sink first, and then streams the result.
 */
public final class Execution {
    private final ExecutionContext context;
    private final Scans scans;
    private final Map<Cte, Plan> definitions = new HashMap<>();
    private final Map<Cte, RowSet> sharedResults = new HashMap<>();

    private Execution(ExecutionContext context, Scans scans) {
        this.context = context;
        this.scans = scans;
    }

    /** The query's rows. They refer neither to the store's segments nor to H2's snapshot. */
    public static RowSet run(QueryPlan query, TableProvider tables, ExecutionContext context) {
        try (Scans scans = new Scans(query.root(), tables, context)) {
            List<Symbol> distinct = Lists.distinct(query.columns());
            RowSet rows = new Execution(context, scans)
                    .collect(query.root(), distinct, LimitNode.ALL)
                    .build();
            return rows.project(ExecutionContext.positions(query.columns(), distinct));
        }
    }

    ExecutionContext context() {
        return context;
    }

    Scans scans() {
        return scans;
    }

    /** The values of the expressions for the plan's rows; with a limit, for at least that many of them. */
    RowSetBuilder collect(Plan plan, List<? extends Scalar> values, long limit) {
        CollectSink sink = new CollectSink(values.size(), limit, context.memory());
        compute(plan, values, new Pipeline(sink));
        return sink.finish();
    }

    /** Pushes the plan's rows, with exactly the wanted columns. */
    void produce(Plan plan, List<Symbol> wanted, Pipeline output) {
        if (output.sink().isSatisfied()) {
            return;
        }
        if (plan instanceof ScanNode scan) {
            scans.run(scan, List.of(), wanted, output);
        } else if (plan instanceof JoinNode join) {
            new HashJoin(join, wanted, this).run(output);
        } else if (plan instanceof UnionNode union) {
            for (int input = 0; input < union.inputs().size(); input++) {
                compute(union.inputs().get(input), Lists.map(wanted, union.mapping(input)::get), output);
            }
        } else if (plan instanceof WithNode with) {
            definitions.put(with.cte(), with.definition());
            produce(with.body(), wanted, output);
        } else if (plan instanceof CteScanNode scan) {
            stream(
                    shared(scan.cte()),
                    requireNonNull(definitions.get(scan.cte())).outputs(),
                    Lists.map(wanted, scan::columnOf),
                    output);
        } else if (plan instanceof ValuesNode values) {
            stream(constants(values), values.outputs(), wanted, output);
        } else {
            produceUnary((UnaryPlan) plan, wanted, output);
        }
    }

    void stream(RowSet rows, List<Symbol> layout, List<Symbol> wanted, Pipeline output) {
        stream(rows.project(ExecutionContext.positions(wanted, layout)), null, 0, rows.size(), output);
    }

    private void stream(RowSet rows, int @Nullable [] order, int from, int to, Pipeline output) {
        output.run(new RowSetSource(rows, order, from, to, context.batchSize()), context.workers());
    }

    private void produceUnary(UnaryPlan plan, List<Symbol> wanted, Pipeline output) {
        if (plan instanceof ProjectNode project) {
            compute(project.input(), Lists.map(wanted, project.assignments()::get), output);
        } else if (plan instanceof FilterNode filter) {
            filter(filter, wanted, output);
        } else if (plan instanceof AggregateNode aggregate) {
            stream(
                    group(aggregate, aggregate.keys(), aggregate.calls(), LimitNode.ALL),
                    plan.outputs(),
                    wanted,
                    output);
        } else if (plan instanceof DistinctLimitNode distinct) {
            stream(group(distinct, distinct.keys(), List.of(), distinct.count()), plan.outputs(), wanted, output);
        } else if (plan instanceof MarkDistinctNode mark) {
            List<Symbol> layout =
                    Lists.union(Lists.filter(wanted, symbol -> !symbol.equals(mark.marker())), mark.keys());
            RowSet rows = collect(mark.input(), layout, LimitNode.ALL).build();
            Vector markers = DistinctMarker.mark(
                    rows.project(ExecutionContext.positions(mark.keys(), layout)),
                    Lists.map(mark.keys(), Symbol::type),
                    context);
            stream(rows.with(markers), Lists.append(layout, mark.marker()), wanted, output);
        } else if (plan instanceof SortNode sort) {
            sort(sort, wanted, output);
        } else if (plan instanceof TopNNode top) {
            List<Symbol> layout = Lists.union(wanted, SortKey.symbols(top.keys()));
            TopNSink sink = new TopNSink(
                    layout.size(), SortColumn.of(top.keys(), layout, context.host()), top.count(), context);
            produce(top.input(), layout, new Pipeline(sink));
            stream(sink.finish(), layout, wanted, output);
        } else {
            limit((LimitNode) plan, wanted, output);
        }
    }

    private void compute(Plan input, List<? extends Scalar> values, Pipeline output) {
        List<Symbol> layout = List.copyOf(Scalars.symbols(values));
        produce(
                input,
                layout,
                layout.equals(values)
                        ? output
                        : output.after(next -> new ProjectOperator(values, layout, context.host(), next)));
    }

    private void filter(FilterNode filter, List<Symbol> wanted, Pipeline output) {
        if (filter.input() instanceof ScanNode scan) {
            scans.run(scan, filter.conjuncts(), wanted, output);
            return;
        }
        List<Symbol> layout = Lists.union(wanted, Scalars.symbols(filter.predicate()));
        produce(filter.input(), layout, output.after(next -> {
            Condition condition = new ConditionCompiler(layout, context.host()).compile(filter.predicate());
            return new FilterOperator(condition, ExecutionContext.positions(wanted, layout), next);
        }));
    }

    private RowSet group(UnaryPlan node, List<Symbol> keys, List<AggregateCall> calls, long groupLimit) {
        List<Symbol> layout = List.copyOf(Scalars.symbols(node.expressions()));
        AggregateSink sink = new AggregateSink(keys, calls, layout, groupLimit, context);
        produce(node.input(), layout, new Pipeline(sink));
        return sink.finish();
    }

    private void sort(SortNode sort, List<Symbol> wanted, Pipeline output) {
        List<Symbol> layout = Lists.union(wanted, SortKey.symbols(sort.keys()));
        RowSetBuilder collected = collect(sort.input(), layout, LimitNode.ALL);
        RowSet rows = collected.build();
        int[] order = new RowSorter(rows, SortColumn.of(sort.keys(), layout, context.host()))
                .sort(rows.size(), context.memory(), context.workers());
        stream(rows.project(ExecutionContext.positions(wanted, layout)), order, 0, rows.size(), output);
        collected.release();
    }

    private void limit(LimitNode limit, List<Symbol> wanted, Pipeline output) {
        List<Symbol> layout = Lists.union(wanted, SortKey.symbols(limit.ties()));
        RowSet rows = collect(limit.input(), layout, limit.ties().isEmpty() ? limit.end() : LimitNode.ALL)
                .build();
        int from = (int) Math.min(limit.offset(), rows.size());
        int to = (int) Math.min(limit.end(), rows.size());
        RowSorter ties = new RowSorter(rows, SortColumn.of(limit.ties(), layout, context.host()));
        while (!limit.ties().isEmpty() && to > from && to < rows.size() && ties.compare(to - 1, to) == 0) {
            to++;
        }
        stream(rows.project(ExecutionContext.positions(wanted, layout)), null, from, to, output);
    }

    /** Computed when it is first read, so one that a satisfied limit never reaches costs nothing. */
    private RowSet shared(Cte cte) {
        RowSet rows = sharedResults.get(cte);
        if (rows == null) {
            Plan definition = requireNonNull(definitions.get(cte));
            rows = collect(definition, definition.outputs(), LimitNode.ALL).build();
            sharedResults.put(cte, rows);
        }
        return rows;
    }

    private static RowSet constants(ValuesNode values) {
        Vector[] columns = new Vector[values.outputs().size()];
        Arrays.setAll(columns, column -> {
            @Nullable
            Object[] cells =
                    values.rows().stream().map(row -> row.get(column).value()).toArray();
            return new VectorBuffer().encode(values.outputs().get(column).type(), cells, cells.length);
        });
        return new RowSet(columns, values.rows().size());
    }
}
