package dev.millrace.executor.pipeline;

import dev.millrace.executor.hash.RowGroups;
import dev.millrace.executor.join.GroupJoinSink;
import dev.millrace.executor.join.Matcher;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.AdaptiveAggregateSink;
import dev.millrace.executor.operator.AggregateSink;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.operator.TopNSink;
import dev.millrace.executor.operator.WindowOperator;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.window.RankLimit;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.WindowCall;
import dev.millrace.planner.plan.WindowNode;
import java.util.List;
import java.util.function.Supplier;

/** Compiles the operators that need all their input before they have any output. Each is the origin of a pipeline. */
final class Blocking {
    private final PipelineCompiler compiler;
    private final ExecutionContext context;

    Blocking(PipelineCompiler compiler) {
        this.compiler = compiler;
        this.context = compiler.context();
    }

    Pipeline compile(UnaryPlan plan, List<Symbol> wanted) {
        if (plan instanceof AggregateNode aggregate) {
            return isGroupJoin(aggregate.input()) ? groupByBuildRow(aggregate, wanted) : aggregate(aggregate, wanted);
        } else if (plan instanceof DistinctLimitNode distinct) {
            return distinctLimit(distinct, wanted);
        } else if (plan instanceof MarkDistinctNode mark) {
            return markDistinct(mark, wanted);
        } else if (plan instanceof WindowNode window) {
            return window(window, wanted, RankLimit.NONE);
        } else if (plan instanceof SortNode sort) {
            return sort(sort, wanted);
        } else if (plan instanceof TopNNode top) {
            return top(top, wanted);
        }
        return limit((LimitNode) plan, wanted);
    }

    private Pipeline groupByBuildRow(AggregateNode aggregate, List<Symbol> wanted) {
        List<Symbol> layout = Lists.append(Scalars.symbols(aggregate.expressions()), Matcher.BUILD_ROW);
        Pipeline input = compiler.compile(aggregate.input(), layout);
        Supplier<RowSet> groups = () -> {
            GroupJoinSink sink = new GroupJoinSink(aggregate.keys(), aggregate.calls(), layout, context);
            input.run(sink);
            return sink.finish();
        };
        return compiler.streaming(groups, aggregate.outputs(), wanted);
    }

    private Pipeline aggregate(AggregateNode node, List<Symbol> wanted) {
        List<Symbol> layout = List.copyOf(Scalars.symbols(node.expressions()));
        Pipeline input = compiler.compile(node.input(), layout);
        return from(() -> {
            AdaptiveAggregateSink sink = new AdaptiveAggregateSink(
                    AggregateSink.Task.of(node.keys(), node.calls(), layout, context), isRepartitioned(node), context);
            input.run(sink);
            return sink.finish(ExecutionContext.positions(wanted, node.outputs()));
        });
    }

    private Pipeline distinctLimit(DistinctLimitNode node, List<Symbol> wanted) {
        List<Symbol> layout = List.copyOf(Scalars.symbols(node.expressions()));
        Pipeline input = compiler.compile(node.input(), layout);
        return from(() -> {
            AggregateSink sink = new AggregateSink(
                    AggregateSink.Task.of(node.keys(), List.of(), layout, context), node.count(), context);
            input.run(sink);
            return sink.finish(ExecutionContext.positions(wanted, node.outputs()));
        });
    }

    private Pipeline markDistinct(MarkDistinctNode mark, List<Symbol> wanted) {
        List<Symbol> layout = inputLayout(mark, wanted);
        CollectingPipeline input = compiler.collecting(mark.input(), layout, LimitNode.ALL);
        ExecutionContext team = isRepartitioned(mark) ? context : context.onOneThread();
        return Pipeline.from(output -> {
            RowSetBuilder collected = input.run();
            RowSet rows = collected.build();
            try (Reservation marking = context.memory().part()) {
                RowSet keys = rows.project(ExecutionContext.positions(mark.keys(), layout));
                Vector markers = RowGroups.markFirstRows(
                        keys, Lists.map(mark.keys(), Symbol::type), context.host(), marking, team.chunks());
                output.stream(rows.with(markers), Lists.append(layout, mark.marker()), wanted, context);
            }
            collected.release();
        });
    }

    Pipeline window(WindowNode window, List<Symbol> wanted, RankLimit limit) {
        List<Symbol> layout = inputLayout(window, wanted);
        CollectingPipeline input = compiler.collecting(window.input(), layout, LimitNode.ALL);
        return compiler.streaming(
                () -> new WindowOperator(window, limit, context)
                        .evaluate(input.run().build(), layout),
                Lists.concat(layout, Lists.map(window.calls(), WindowCall::output)),
                wanted);
    }

    private Pipeline sort(SortNode sort, List<Symbol> wanted) {
        List<Symbol> layout = inputLayout(sort, wanted);
        CollectingPipeline input = compiler.collecting(sort.input(), layout, LimitNode.ALL);
        return Pipeline.from(output -> {
            RowSetBuilder collected = input.run();
            RowSet rows = collected.build();
            int[] order = new RowSorter(rows, SortColumn.of(sort.keys(), layout, context.host()))
                    .sort(rows.size(), context.memory(), context.workers());
            RowSet shown = rows.project(ExecutionContext.positions(wanted, layout));
            output.run(new RowSetSource(shown, order, 0, rows.size(), context.batchSize()), context);
            collected.release();
        });
    }

    private Pipeline top(TopNNode top, List<Symbol> wanted) {
        List<Symbol> layout = Lists.union(wanted, SortKey.symbols(top.keys()));
        Pipeline input = compiler.compile(top.input(), layout);
        Supplier<RowSet> first = () -> {
            TopNSink sink = new TopNSink(
                    layout.size(), SortColumn.of(top.keys(), layout, context.host()), top.count(), context);
            input.run(sink);
            return sink.finish();
        };
        return compiler.streaming(first, layout, wanted);
    }

    private Pipeline limit(LimitNode limit, List<Symbol> wanted) {
        List<Symbol> layout = inputLayout(limit, wanted);
        CollectingPipeline input =
                compiler.collecting(limit.input(), layout, limit.ties().isEmpty() ? limit.end() : LimitNode.ALL);
        return from(() -> {
            RowSet rows = input.run().build();
            int from = (int) Math.min(limit.offset(), rows.size());
            int to = (int) Math.min(limit.end(), rows.size());
            RowSorter ties = new RowSorter(rows, SortColumn.of(limit.ties(), layout, context.host()));
            while (!limit.ties().isEmpty() && to > from && to < rows.size() && ties.compare(to - 1, to) == 0) {
                to++;
            }
            return new RowSetSource(
                    rows.project(ExecutionContext.positions(wanted, layout)), null, from, to, context.batchSize());
        });
    }

    private Pipeline from(Supplier<Source> result) {
        return Pipeline.from(output -> output.run(result.get(), context));
    }

    /** What an operator that passes its input's columns on needs of them. */
    static List<Symbol> inputLayout(UnaryPlan node, List<Symbol> wanted) {
        List<Symbol> added = Plans.definedBy(node);
        return Lists.union(
                Lists.filter(wanted, symbol -> !added.contains(symbol)), Scalars.symbols(node.expressions()));
    }

    private static boolean isGroupJoin(Plan input) {
        boolean streams = input instanceof FilterNode || input instanceof ProjectNode || input instanceof ExchangeNode;
        return streams
                ? isGroupJoin(input.inputs().get(0))
                : input instanceof JoinNode join && join.method().groups();
    }

    private static boolean isRepartitioned(UnaryPlan node) {
        return node.input() instanceof ExchangeNode exchange && exchange.kind() == ExchangeNode.Kind.REPARTITION;
    }
}
