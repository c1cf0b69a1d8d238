package dev.millrace.executor.pipeline;

import dev.millrace.executor.evaluate.ConditionCompiler;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.FilterOperator;
import dev.millrace.executor.operator.ProjectOperator;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.spill.RowFlags;
import dev.millrace.executor.spill.Spool;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.JoinAccess;
import dev.millrace.planner.plan.JoinKey;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinMethod;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A join whose build side may be of any size. One that fits stays in memory, and the probe side streams past as usual.
 * Otherwise both sides are numbered and divided by key; where keys cannot divide the build side, it is cut into pieces
 * that each meet all probe rows. Merging the pairs by probe row gives the order of the in-memory join.
 *
 * <p>No single step sees all matches of a row. So steps run only inner and semi joins, and flag the left rows that
 * matched; what the other kinds add is worked out from the flags at the end.
 */
final class SpillingJoin {
    /** A build side stays in memory while other operators work, so it gets less than a step does. */
    private static final int RESIDENT_SHARE = 3;

    private static final int SLICE_GROWTH = 4;

    private final JoinNode join;
    private final List<Symbol> wanted;
    private final Workspace workspace;
    private final ExecutionContext context;
    private final JoinAccess access;
    private final boolean buildsLeft;
    private final Symbol probeNumber = Workspace.newColumn(SqlType.BIGINT);
    private final Symbol buildNumber = Workspace.newColumn(SqlType.BIGINT);
    private final Symbol leftNumber;
    private final List<Symbol> stepColumns;
    private boolean probing;

    SpillingJoin(JoinNode join, List<Symbol> wanted, Workspace workspace) {
        this.join = join;
        this.wanted = wanted;
        this.workspace = workspace;
        this.context = workspace.context();
        this.access = JoinAccess.of(join);
        this.buildsLeft = join.method().buildsLeft();
        this.leftNumber = buildsLeft ? buildNumber : probeNumber;
        List<Symbol> numbers = join.kind() == JoinKind.LEFT ? List.of(probeNumber, leftNumber) : List.of(probeNumber);
        this.stepColumns = join.kind().outputsRight() ? Lists.union(wanted, numbers) : List.of(leftNumber);
    }

    void run(Outlet output) {
        Spool build = spool(join.build());
        if (!joinsInMemory(build, output)) {
            joinInParts(build.numbered(buildNumber), output);
        }
    }

    /** False, with nothing pushed, if the build side does not fit. */
    private boolean joinsInMemory(Spool build, Outlet output) {
        long share = context.memory().available() / RESIDENT_SHARE;
        if (build.heapBytes() > share) {
            return false;
        }
        try (Reservation memory = context.memory().part(share)) {
            Plan probe = workspace.leaf(join.probe().outputs(), (columns, pipeline) -> {
                probing = true;
                memory.removeLimit();
                workspace.outer().compile(join.probe(), columns).run(pipeline);
            });
            workspace
                    .inMemory(memory)
                    .compile(join.withInputs(sides(workspace.leaf(build), probe)), wanted)
                    .run(output);
            return true;
        } catch (MemoryRefusedException e) {
            if (probing) {
                throw e;
            }
            return false;
        } finally {
            withdrawFilters();
        }
    }

    private void joinInParts(Spool build, Outlet output) {
        List<JoinKey> keys = access.commonKeys();
        Spool probe = spoolFilteredProbe(build);
        RowFlags matchedInBuild = buildsLeft ? new RowFlags(build, buildNumber, context) : null;
        // Without keys the pairs can be countless, so under a row limit they are made for more and more probe rows.
        long count = keys.isEmpty() && output.sink().stopsEarly() ? 1 : probe.size();
        for (long from = 0; from < probe.size() && !output.sink().isSatisfied(); from += count, count *= SLICE_GROWTH) {
            Spool slice = slice(probe, from, count).numbered(probeNumber);
            RowFlags matched = matchedInBuild != null ? matchedInBuild : new RowFlags(slice, probeNumber, context);
            emitInProbeOrder(pairs(build, slice, keys), matched, output);
        }
        if (matchedInBuild != null && join.kind() != JoinKind.INNER) {
            emitLeftRows(matchedInBuild, wanted, output);
        }
    }

    private Spool slice(Spool rows, long from, long count) {
        if (from == 0 && count >= rows.size()) {
            return rows;
        }
        Source source = rows.source(rows.layout(), from, from + count, context.memory());
        return workspace.spool(rows.layout(), LimitNode.ALL, target -> target.run(source, context));
    }

    /** Flags the left rows in the outputs of steps, and pushes all that the in-memory join would while it probes. */
    private void emitInProbeOrder(List<Spool> runs, RowFlags matched, Outlet output) {
        List<Spool> merged = new ArrayList<>(runs);
        if (join.kind() != JoinKind.INNER) {
            runs.forEach(run -> matched.set(run, leftNumber));
        }
        if (join.kind() == JoinKind.LEFT && !buildsLeft) {
            merged.add(
                    workspace.spool(stepColumns, LimitNode.ALL, target -> emitLeftRows(matched, stepColumns, target)));
        }
        if (join.kind().outputsRight()) {
            workspace.merge(merged, SortKey.ascending(List.of(probeNumber)), wanted, output);
        } else if (!buildsLeft) {
            emitLeftRows(matched, wanted, output);
        }
    }

    /** The outputs of the steps, each in the order of its probe rows. */
    private List<Spool> pairs(Spool build, Spool probe, List<JoinKey> keys) {
        if (build.size() == 0 || probe.size() == 0) {
            return List.of();
        }
        JoinKind kind = join.kind().outputsRight() ? JoinKind.INNER : JoinKind.SEMI;
        JoinMethod method = join.method().withFilters(List.of());
        UnaryOperator<Plan> step = piece -> {
            List<Plan> sides = sides(piece, workspace.leaf(probe));
            return new JoinNode(kind, sides.get(0), sides.get(1), join.condition(), null, method);
        };
        if (keys.isEmpty()) {
            return workspace.inPieces(inOrderOfMatches(build), step, stepColumns);
        }
        Optional<Spool> fitted = workspace.stepsFor(build) == 1
                ? workspace.tryStep(step.apply(workspace.leaf(build)), stepColumns)
                : Optional.empty();
        if (fitted.isPresent()) {
            return List.of(fitted.get());
        }
        List<Spool> runs = new ArrayList<>();
        for (Workspace.Part part : workspace.split(
                build, Lists.map(keys, JoinKey::right), Optional.of(probe), Lists.map(keys, JoinKey::left))) {
            runs.addAll(pairs(part.rows(), part.others().orElseThrow(), part.isSingleKey() ? List.of() : keys));
            part.rows().discard();
            part.others().ifPresent(Spool::discard);
        }
        return runs;
    }

    /** A probe row meets the rows of a key in their own order, or sorted if an inequality selects among them. */
    private Spool inOrderOfMatches(Spool build) {
        if (access.bounds().isEmpty()) {
            return build;
        }
        Scalar value = access.bounds().get(0).argument(0);
        Symbol bound = Workspace.newColumn(value.type());
        List<Symbol> layout = build.layout();
        Spool withBound = workspace.spool(
                Lists.append(layout, bound),
                LimitNode.ALL,
                target -> workspace.stream(
                        build,
                        layout,
                        target.after(
                                ProjectOperator.stage(Lists.<Scalar>append(layout, value), layout, context.loops()))));
        return workspace.spool(
                layout,
                LimitNode.ALL,
                target -> workspace.sort(withBound, SortKey.ascending(List.of(bound)), layout, target));
    }

    /** The left rows that a semi, anti or mark join passes on, or those that a left join pads. */
    private void emitLeftRows(RowFlags matched, List<Symbol> columns, Outlet output) {
        Symbol mark = join.mark() == null ? Workspace.newColumn(SqlType.BOOLEAN) : join.mark();
        List<Symbol> padding = join.right().outputs();
        List<Scalar> values =
                Lists.map(columns, column -> padding.contains(column) ? Literal.nullOf(column.type()) : column);
        List<Symbol> layout = Lists.union(Scalars.symbols(values), List.of(mark));
        Outlet target = output.inParallel().after(ProjectOperator.stage(values, layout, context.loops()));
        if (join.kind() != JoinKind.MARK) {
            Scalar kept = join.kind() == JoinKind.SEMI ? mark : Predicates.not(mark);
            target = target.after((next, own) -> new FilterOperator(
                    new ConditionCompiler(layout, own).compile(kept),
                    ExecutionContext.positions(layout, layout),
                    context.batchSize(),
                    own.memory(),
                    next));
        }
        target.run(matched.source(layout, mark), context);
    }

    private Spool spoolFilteredProbe(Spool build) {
        try (Reservation filters = context.memory().part(workspace.stepBytes())) {
            for (DynamicFilter filter : join.method().dynamicFilters()) {
                publish(filter, build, filters);
            }
            return spool(join.probe());
        } finally {
            withdrawFilters();
        }
    }

    /** A scan can do without a filter that is too large to make. A look-up cannot do without its keys. */
    private void publish(DynamicFilter filter, Spool build, Reservation filters) {
        DynamicFilters dynamicFilters = workspace.outer().scans().dynamicFilters();
        try (Reservation memory = context.memory().part(workspace.stepBytes())) {
            RowSet keys = workspace
                    .inMemory(memory)
                    .collecting(workspace.leaf(build), List.of(filter.key()), LimitNode.ALL)
                    .run()
                    .build();
            dynamicFilters.publish(filter, keys.column(0), keys.size(), filters);
        } catch (MemoryRefusedException e) {
            if (dynamicFilters.isLookUp(filter)) {
                throw e;
            }
        }
    }

    private void withdrawFilters() {
        join.method().dynamicFilters().forEach(workspace.outer().scans().dynamicFilters()::withdraw);
    }

    /** With the columns that the join passes on or tests. */
    private Spool spool(Plan side) {
        Set<Symbol> needed = Scalars.symbols(Lists.<Scalar>append(wanted, join.condition()));
        return workspace.spool(side, Lists.filter(side.outputs(), needed::contains), LimitNode.ALL);
    }

    /** The left input and the right one. */
    private List<Plan> sides(Plan build, Plan probe) {
        return buildsLeft ? List.of(build, probe) : List.of(probe, build);
    }
}
