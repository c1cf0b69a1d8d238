package dev.millrace.executor.pipeline;

import dev.millrace.executor.memory.Shortages;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.spill.RowFlags;
import dev.millrace.executor.spill.Spool;
import dev.millrace.executor.spill.Ties;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The operators of {@link Blocking}, for inputs of any size. Those that work by key number their rows, work on one
 * range of keys at a time, and merge the outputs by row number, which restores the order that they have in memory.
 */
final class SpillingBlocking {
    private final Workspace workspace;
    private final Shortages shortages;
    private final List<Symbol> wanted;
    private final Outlet output;
    private final Symbol rowNumber = Workspace.newColumn(SqlType.BIGINT);
    private final Symbol firstRow = Workspace.newColumn(SqlType.BIGINT);

    SpillingBlocking(Workspace workspace, Shortages shortages, List<Symbol> wanted, Outlet output) {
        this.workspace = workspace;
        this.shortages = shortages;
        this.wanted = wanted;
        this.output = output;
    }

    void produce(UnaryPlan plan) {
        if (plan instanceof AggregateNode aggregate) {
            if (aggregate.isGlobal()) {
                workspace.stream(workspace.step(overInput(plan), Lists.distinct(wanted)), wanted, output);
            } else if (!reducesInMemory(plan)) {
                group(plan, aggregate.keys(), aggregate.calls(), output);
            }
        } else if (plan instanceof DistinctLimitNode distinct) {
            if (!reducesInMemory(plan)) {
                first(distinct.count(), limited -> group(plan, distinct.keys(), List.of(), limited));
            }
        } else if (plan instanceof TopNNode top) {
            if (!reducesInMemory(plan)) {
                first(top.count(), limited -> workspace.sort(input(plan, LimitNode.ALL), top.keys(), wanted, limited));
            }
        } else if (plan instanceof SortNode sort) {
            workspace.sort(input(plan, LimitNode.ALL), sort.keys(), wanted, output);
        } else if (plan instanceof MarkDistinctNode mark) {
            markDistinct(mark);
        } else if (plan instanceof WindowNode window) {
            window(window);
        } else {
            limit((LimitNode) plan);
        }
    }

    /**
     * An operator that keeps few of its rows mostly fits, however large its input is, so that is not spooled at first.
     * If it does not fit, nothing has been pushed, and the input has to run again.
     */
    private boolean reducesInMemory(UnaryPlan plan) {
        long available = workspace.stepBytes();
        if (shortages.expects(plan, () -> available)) {
            return false;
        }
        Optional<Spool> rows = workspace.tryStep(overInput(plan), Lists.distinct(wanted));
        rows.ifPresentOrElse(
                result -> workspace.stream(result, wanted, output), () -> shortages.record(plan, available));
        return rows.isPresent();
    }

    private void group(UnaryPlan plan, List<Symbol> keys, List<AggregateCall> calls, Outlet target) {
        Spool rows = workspace.spool(plan.input(), List.copyOf(Scalars.symbols(plan.expressions())), LimitNode.ALL);
        List<Spool> runs = groups(rows.numbered(rowNumber), keys, calls, wanted);
        workspace.merge(runs, SortKey.ascending(List.of(firstRow)), wanted, target);
    }

    /** Runs of groups with the number of each one's first row, by which they are sorted. */
    private List<Spool> groups(Spool rows, List<Symbol> keys, List<AggregateCall> calls, List<Symbol> columns) {
        List<AggregateCall> all = Lists.append(calls, new AggregateCall(firstRow, AggregateFunction.MIN, rowNumber));
        return byKey(rows, keys, input -> new AggregateNode(input, keys, all), Lists.union(columns, List.of(firstRow)));
    }

    private void markDistinct(MarkDistinctNode mark) {
        Spool rows = input(mark, LimitNode.ALL).numbered(rowNumber);
        RowFlags isFirst = new RowFlags(rows, rowNumber, workspace.context());
        for (Spool run : groups(rows, mark.keys(), List.of(), List.of())) {
            isFirst.set(run, firstRow);
        }
        output.inParallel().run(isFirst.source(wanted, mark.marker()), workspace.context());
    }

    private void window(WindowNode window) {
        Spool rows = input(window, LimitNode.ALL).numbered(rowNumber);
        List<Spool> runs = byKey(rows, window.partition(), window::withInput, Lists.union(wanted, List.of(rowNumber)));
        workspace.merge(runs, SortKey.ascending(List.of(rowNumber)), wanted, output);
    }

    private void limit(LimitNode limit) {
        Spool rows = input(limit, limit.ties().isEmpty() ? limit.end() : LimitNode.ALL);
        long end = Math.min(limit.end(), rows.size());
        if (!limit.ties().isEmpty() && end > limit.offset()) {
            end = Ties.end(rows, end - 1, limit.ties(), workspace.context());
        }
        stream(rows, limit.offset(), end);
    }

    /** Passes on the first so many of the rows that the producer pushes. */
    private void first(long count, Consumer<Outlet> producer) {
        stream(workspace.spool(wanted, count, producer), 0, count);
    }

    private void stream(Spool rows, long from, long to) {
        ExecutionContext context = workspace.context();
        output.run(rows.source(wanted, from, to, context.memory()), context);
    }

    /** The outputs of a step over parts of the rows, each with all rows of its keys. One key's rows cannot be divided. */
    private List<Spool> byKey(Spool rows, List<Symbol> keys, UnaryOperator<Plan> operator, List<Symbol> columns) {
        Plan whole = operator.apply(workspace.leaf(rows));
        if (keys.isEmpty() || rows.size() == 0) {
            return List.of(workspace.step(whole, columns));
        }
        Optional<Spool> fitted = workspace.tryStep(whole, columns);
        if (fitted.isPresent()) {
            return List.of(fitted.get());
        }
        List<Spool> runs = new ArrayList<>();
        for (Workspace.Part part : workspace.split(rows, keys, Optional.empty(), List.of())) {
            runs.addAll(byKey(part.rows(), part.isSingleKey() ? List.of() : keys, operator, columns));
            part.rows().discard();
        }
        return runs;
    }

    private Plan overInput(UnaryPlan plan) {
        return plan.withInput(workspace.leaf(plan.input()));
    }

    private Spool input(UnaryPlan plan, long limit) {
        return workspace.spool(plan.input(), Blocking.inputLayout(plan, wanted), limit);
    }
}
