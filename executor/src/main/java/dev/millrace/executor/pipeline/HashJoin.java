package dev.millrace.executor.pipeline;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.evaluate.ConditionCompiler;
import dev.millrace.executor.evaluate.ExpressionCompiler;
import dev.millrace.executor.hash.JoinTable;
import dev.millrace.executor.hash.KeyEncoder;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.operator.CollectSink;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.JoinProbe;
import dev.millrace.executor.operator.ProjectOperator;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.JoinCondition;
import dev.millrace.planner.plan.JoinKey;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs one join: collects the build side, publishes its dynamic filters, and streams the probe side past it. */
final class HashJoin {
    private final JoinNode join;
    private final Execution execution;
    private final ExecutionContext context;
    private final JoinCondition condition;
    private final List<Scalar> buildKeys;
    private final List<Scalar> probeKeys;
    private final List<Symbol> wanted;
    private final List<Symbol> buildLayout;
    private final List<Symbol> probeLayout;

    HashJoin(JoinNode join, List<Symbol> wanted, Execution execution) {
        this.join = join;
        this.execution = execution;
        this.context = execution.context();
        this.condition = JoinCondition.of(join);
        this.buildKeys = join.method().buildsLeft() ? condition.leftKeys() : condition.rightKeys();
        this.probeKeys = join.method().buildsLeft() ? condition.rightKeys() : condition.leftKeys();
        this.wanted = wanted;
        Set<Symbol> needed = Scalars.symbols(Lists.concat(wanted, condition.residual()));
        this.buildLayout = Lists.filter(join.build().outputs(), needed::contains);
        needed.addAll(Scalars.symbols(probeKeys));
        this.probeLayout = Lists.filter(join.probe().outputs(), needed::contains);
    }

    void run(Pipeline output) {
        boolean buildsLeft = join.method().buildsLeft();
        List<Scalar> collected = Lists.union(buildLayout, buildKeys);
        RowSetBuilder builder = execution.collect(join.build(), collected, LimitNode.ALL);
        if (builder.size() == 0 && (buildsLeft || join.kind().dropsUnmatchedLeft())) {
            return;
        }
        RowSet all = builder.build();
        RowSet keys =
                all.project(buildKeys.stream().mapToInt(collected::indexOf).toArray());
        for (DynamicFilter filter : join.method().dynamicFilters()) {
            if (all.column(collected.indexOf(filter.key())) instanceof LongVector values) {
                execution.scans().publish(filter.id(), new KeyFilter(values, all.size(), context.memory()));
            }
        }
        JoinTable table = new JoinTable(
                keys, encoders(), Lists.map(condition.keys(), JoinKey::nullSafe), context.memory(), context.token());
        RowSet rows = (join.kind() == JoinKind.LEFT && !buildsLeft ? builder.buildWithNullRow() : all)
                .project(IntStream.range(0, buildLayout.size()).toArray());
        boolean[] matched =
                buildsLeft && join.kind() != JoinKind.INNER ? context.memory().booleans(rows.size()) : null;
        probe(new JoinProbe.Build(rows, table, matched), output);
        if (matched != null) {
            emitLeftRows(rows, matched, output);
        }
        builder.release();
    }

    private List<KeyEncoder> encoders() {
        return Lists.map(
                condition.keys(),
                key -> new KeyEncoder(
                        KeyEncoder.commonType(key.left().type(), key.right().type()),
                        context.host(),
                        context.memory()));
    }

    private void probe(JoinProbe.Build build, Pipeline output) {
        List<Symbol> pairLayout = Lists.concat(probeLayout, buildLayout);
        Pipeline joined;
        if (join.kind().outputsRight()) {
            joined = output.selecting(wanted, pairLayout);
        } else if (build.matched() == null) {
            joined = output.selecting(
                    wanted, join.mark() == null ? probeLayout : Lists.append(probeLayout, join.mark()));
        } else {
            // Nothing comes out while the right side streams past.
            joined = new Pipeline(new CollectSink(0, LimitNode.ALL, context.memory()));
        }
        execution.produce(join.probe(), probeLayout, joined.after(next -> {
            ExpressionCompiler keys = new ExpressionCompiler(probeLayout, context.host());
            Condition residual = condition.residual().isEmpty()
                    ? null
                    : new ConditionCompiler(pairLayout, context.host()).compile(Predicates.and(condition.residual()));
            return new JoinProbe(join.kind(), build, Lists.map(probeKeys, keys::compile), residual, context, next);
        }));
    }

    /** What is left to do for a build side that is the left one, once all its matches are known. */
    private void emitLeftRows(RowSet rows, boolean[] matched, Pipeline output) {
        if (join.mark() != null) {
            long[] marks = context.memory().longs(rows.size());
            Arrays.setAll(marks, row -> matched[row] ? 1 : 0);
            execution.stream(
                    rows.with(LongVector.booleans(marks, null)),
                    Lists.append(buildLayout, join.mark()),
                    wanted,
                    output);
            return;
        }
        int[] listed = context.memory().ints(rows.size());
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            listed[count] = row;
            count += matched[row] == (join.kind() == JoinKind.SEMI) ? 1 : 0;
        }
        List<Scalar> padded =
                Lists.map(wanted, symbol -> buildLayout.contains(symbol) ? symbol : Literal.nullOf(symbol.type()));
        output.after(next -> new ProjectOperator(padded, buildLayout, context.host(), next))
                .run(new RowSetSource(rows, listed, 0, count, context.batchSize()), context.workers());
    }
}
