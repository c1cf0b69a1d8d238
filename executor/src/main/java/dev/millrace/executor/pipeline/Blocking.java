package dev.millrace.executor.pipeline;

import dev.millrace.executor.operator.AggregateSink;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.Repartition;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.operator.TopNSink;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.window.WindowEvaluator;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.plan.WindowNode;
import java.util.List;

/** Runs the operators that need all their input before they have any output. */
final class Blocking {
    private final Execution execution;
    private final ExecutionContext context;

    Blocking(Execution execution) {
        this.execution = execution;
        this.context = execution.context();
    }

    void produce(UnaryPlan plan, List<Symbol> wanted, Pipeline output) {
        if (plan instanceof AggregateNode aggregate) {
            output.run(aggregate(aggregate, wanted), context);
        } else if (plan instanceof DistinctLimitNode distinct) {
            output.run(group(distinct, distinct.keys(), List.of(), distinct.count(), wanted), context);
        } else if (plan instanceof MarkDistinctNode mark) {
            markDistinct(mark, wanted, output);
        } else if (plan instanceof WindowNode window) {
            window(window, wanted, output);
        } else if (plan instanceof SortNode sort) {
            sort(sort, wanted, output);
        } else if (plan instanceof TopNNode top) {
            List<Symbol> layout = Lists.union(wanted, SortKey.symbols(top.keys()));
            TopNSink sink = new TopNSink(
                    layout.size(), SortColumn.of(top.keys(), layout, context.host()), top.count(), context);
            execution.produce(top.input(), layout, new Pipeline(sink));
            execution.stream(sink.finish(), layout, wanted, output);
        } else {
            limit((LimitNode) plan, wanted, output);
        }
    }

    private Source aggregate(AggregateNode aggregate, List<Symbol> wanted) {
        if (!isRepartitioned(aggregate)) {
            return group(aggregate, aggregate.keys(), aggregate.calls(), LimitNode.ALL, wanted);
        }
        List<Symbol> layout = List.copyOf(Scalars.symbols(aggregate.expressions()));
        RowSetBuilder input = execution.collect(aggregate.input(), layout, LimitNode.ALL);
        Source groups = new Repartition(input.build(), layout, aggregate.keys(), context)
                .aggregate(aggregate.calls(), ExecutionContext.positions(wanted, aggregate.outputs()));
        input.release();
        return groups;
    }

    private Source group(
            UnaryPlan node, List<Symbol> keys, List<AggregateCall> calls, long groupLimit, List<Symbol> wanted) {
        List<Symbol> layout = List.copyOf(Scalars.symbols(node.expressions()));
        AggregateSink sink = new AggregateSink(keys, calls, layout, groupLimit, context);
        execution.produce(node.input(), layout, new Pipeline(sink));
        return sink.finish(ExecutionContext.positions(wanted, node.outputs()));
    }

    private void markDistinct(MarkDistinctNode mark, List<Symbol> wanted, Pipeline output) {
        List<Symbol> layout = inputLayout(mark, wanted);
        RowSet rows = execution.collect(mark.input(), layout, LimitNode.ALL).build();
        Vector markers = new Repartition(
                        rows, layout, mark.keys(), isRepartitioned(mark) ? context : context.onOneThread())
                .markFirstRows();
        execution.stream(rows.with(markers), Lists.append(layout, mark.marker()), wanted, output);
    }

    private void window(WindowNode window, List<Symbol> wanted, Pipeline output) {
        List<Symbol> layout = inputLayout(window, wanted);
        RowSet rows = execution.collect(window.input(), layout, LimitNode.ALL).build();
        WindowEvaluator evaluator =
                new WindowEvaluator(window, rows, layout, context.host(), context.memory(), context.workers());
        for (WindowCall call : window.calls()) {
            rows = rows.with(evaluator.evaluate(call));
        }
        execution.stream(rows, Lists.concat(layout, Lists.map(window.calls(), WindowCall::output)), wanted, output);
    }

    private void sort(SortNode sort, List<Symbol> wanted, Pipeline output) {
        List<Symbol> layout = inputLayout(sort, wanted);
        RowSetBuilder collected = execution.collect(sort.input(), layout, LimitNode.ALL);
        RowSet rows = collected.build();
        int[] order = new RowSorter(rows, SortColumn.of(sort.keys(), layout, context.host()))
                .sort(rows.size(), context.memory(), context.workers());
        output.run(
                new RowSetSource(
                        rows.project(ExecutionContext.positions(wanted, layout)),
                        order,
                        0,
                        rows.size(),
                        context.batchSize()),
                context);
        collected.release();
    }

    private void limit(LimitNode limit, List<Symbol> wanted, Pipeline output) {
        List<Symbol> layout = inputLayout(limit, wanted);
        RowSet rows = execution
                .collect(limit.input(), layout, limit.ties().isEmpty() ? limit.end() : LimitNode.ALL)
                .build();
        int from = (int) Math.min(limit.offset(), rows.size());
        int to = (int) Math.min(limit.end(), rows.size());
        RowSorter ties = new RowSorter(rows, SortColumn.of(limit.ties(), layout, context.host()));
        while (!limit.ties().isEmpty() && to > from && to < rows.size() && ties.compare(to - 1, to) == 0) {
            to++;
        }
        output.run(
                new RowSetSource(
                        rows.project(ExecutionContext.positions(wanted, layout)), null, from, to, context.batchSize()),
                context);
    }

    /** What an operator that passes its input's columns on needs of them. */
    static List<Symbol> inputLayout(UnaryPlan node, List<Symbol> wanted) {
        List<Symbol> added = Plans.definedBy(node);
        return Lists.union(
                Lists.filter(wanted, symbol -> !added.contains(symbol)), Scalars.symbols(node.expressions()));
    }

    private static boolean isRepartitioned(UnaryPlan node) {
        return node.input() instanceof ExchangeNode exchange && exchange.kind() == ExchangeNode.Kind.REPARTITION;
    }
}
