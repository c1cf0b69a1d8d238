package dev.millrace.executor.pipeline;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.evaluate.ConditionCompiler;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.join.JoinOperators;
import dev.millrace.executor.join.Matcher;
import dev.millrace.executor.operator.CollectSink;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.ProjectOperator;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.JoinAccess;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.RecursiveNode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs one join: collects the build side, publishes its dynamic filters, and streams the probe side past it. */
final class HashJoin {
    private final JoinNode join;
    private final Execution execution;
    private final ExecutionContext context;
    private final JoinAccess access;
    private final List<Symbol> wanted;
    private final List<Symbol> buildLayout;
    private final List<Symbol> probeLayout;
    private @Nullable BuildSide kept;

    HashJoin(JoinNode join, List<Symbol> wanted, Execution execution) {
        this.join = join;
        this.execution = execution;
        this.context = execution.context();
        this.access = JoinAccess.of(join);
        this.wanted = wanted;
        Set<Symbol> needed = Scalars.symbols(Lists.concat(wanted, access.residual()));
        this.buildLayout = Lists.filter(join.build().outputs(), needed::contains);
        needed.addAll(Scalars.symbols(access.probeValues()));
        this.probeLayout = Lists.filter(join.probe().outputs(), needed::contains);
    }

    /** In the step of a recursion it runs once a round, and keeps a build side that is the same in all of them. */
    void run(Pipeline output) {
        BuildSide build = kept != null ? kept : new BuildSide(join, access, buildLayout, execution);
        if (kept == null && RecursiveNode.variesByRound(join.probe()) && !RecursiveNode.variesByRound(join.build())) {
            kept = build;
        }
        boolean buildsLeft = join.method().buildsLeft();
        int size = build.rows().size();
        if (size == 0 && !buildsLeft && join.kind() == JoinKind.ANTI) {
            execution.produce(join.probe(), wanted, output);
        } else if (size > 0 || !(buildsLeft || join.kind().dropsUnmatchedLeft())) {
            join.method().dynamicFilters().forEach(filter -> publish(filter, build));
            boolean[] matched = buildsLeft && join.kind() != JoinKind.INNER
                    ? context.memory().booleans(size)
                    : null;
            probe(build, matched, output);
            if (matched != null) {
                emitLeftRows(build.rows(), matched, output);
            }
        }
        if (kept == null) {
            build.release();
        }
    }

    private void publish(DynamicFilter filter, BuildSide build) {
        Scans scans = execution.scans();
        Optional<KeyFilter> ready = scans.isLookUp(filter) ? Optional.empty() : build.readyFilter(filter.key());
        if (ready.isPresent()) {
            scans.publish(filter, ready.get());
        } else {
            scans.publish(filter, build.column(filter.key()), build.rows().size(), context.memory());
        }
    }

    private void probe(BuildSide build, boolean @Nullable [] matched, Pipeline output) {
        List<Symbol> pairLayout = Lists.concat(probeLayout, buildLayout);
        Pipeline joined;
        if (join.kind().outputsRight()) {
            joined = output.selecting(wanted, pairLayout);
        } else if (matched == null) {
            joined = output.selecting(
                    wanted, join.mark() == null ? probeLayout : Lists.append(probeLayout, join.mark()));
        } else {
            // Nothing comes out while the right side streams past.
            joined = new Pipeline(new CollectSink(0, LimitNode.ALL, context));
        }
        execution.produce(join.probe(), probeLayout, joined.after((next, own) -> {
            Condition residual = access.residual().isEmpty()
                    ? null
                    : new ConditionCompiler(pairLayout, own)
                            .compile(Predicates.and(access.residual()), context.loops());
            Matcher matcher =
                    new Matcher(build.finder(probeLayout, own), residual, build.rows(), context.with(own.memory()));
            return matched == null
                    ? JoinOperators.streaming(join.kind(), matcher, next)
                    : JoinOperators.flagging(join.kind(), matcher, matched, next);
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
        output.after(ProjectOperator.stage(padded, buildLayout, context.loops()))
                .run(new RowSetSource(rows, listed, 0, count, context.batchSize()), context);
    }
}
