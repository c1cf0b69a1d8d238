package dev.millrace.executor.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.evaluate.ConditionCompiler;
import dev.millrace.executor.evaluate.SessionValues;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.CollectSink;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.FilterOperator;
import dev.millrace.executor.operator.ProjectOperator;
import dev.millrace.executor.operator.RangeSource;
import dev.millrace.executor.operator.RowSetSource;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.KeptResult;
import dev.millrace.planner.plan.LeafPlan;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.RangeNode;
import dev.millrace.planner.plan.RecursiveNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.plan.WithNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a physical plan in memory, but for the nodes that a {@link Detour} takes over. Each operator is asked to push certain columns into a pipeline. A streaming one adds its
 * stage and asks its input; a blocking one runs its input into a sink first, and then streams the result.
 */
final class Execution {
    private final ExecutionContext context;
    private final DataSource data;
    private final Scans scans;
    private final Detour detour;
    private final Map<Cte, List<Symbol>> layouts = new HashMap<>();
    private final Map<Cte, Plan> definitions = new HashMap<>();
    private final Map<Cte, RowSet> sharedResults = new HashMap<>();
    private final IdentityHashMap<JoinNode, HashJoin> joins = new IdentityHashMap<>();

    Execution(ExecutionContext context, DataSource data, Scans scans, Detour detour) {
        this.detour = detour;
        this.data = data;
        this.context = context;
        this.scans = scans;
    }

    /** For part of the work, with the same scans. */
    Execution branch(ExecutionContext own, Detour ownDetour) {
        return new Execution(own, data, scans, ownDetour);
    }

    ExecutionContext context() {
        return context;
    }

    Scans scans() {
        return scans;
    }

    /** The values of the expressions for the plan's rows; with a limit, for at least that many of them. */
    RowSetBuilder collect(Plan plan, List<? extends Scalar> values, long limit) {
        CollectSink sink = new CollectSink(values.size(), limit, context);
        compute(plan, values, new Pipeline(sink));
        return sink.finish();
    }

    /** Pushes the plan's rows, with exactly the wanted columns. */
    void produce(Plan plan, List<Symbol> wanted, Pipeline output) {
        if (!output.sink().isSatisfied()) {
            Probe.measure(context.profile(), plan, output, measured -> dispatch(plan, wanted, measured));
        }
    }

    /** As {@link #produce}, for a node that the profile has entered already. */
    void dispatch(Plan plan, List<Symbol> wanted, Pipeline output) {
        if (detour.produce(plan, wanted, output)) {
            return;
        }
        if (plan instanceof UnaryPlan unary) {
            produceUnary(unary, wanted, output);
        } else if (plan instanceof JoinNode join) {
            joins.computeIfAbsent(join, node -> new HashJoin(node, wanted, this))
                    .run(output);
        } else if (plan instanceof UnionNode union) {
            for (int input = 0; input < union.inputs().size(); input++) {
                compute(union.inputs().get(input), Lists.map(wanted, union.mapping(input)::get), output);
            }
        } else if (plan instanceof WithNode with) {
            definitions.put(with.cte(), with.definition());
            KeptResult kept = with.cte().kept();
            layouts.put(with.cte(), kept == null ? with.definition().outputs() : kept.columns());
            produce(with.body(), wanted, output);
        } else if (plan instanceof RecursiveNode recursion) {
            recurse(recursion, wanted, output);
        } else {
            produceLeaf((LeafPlan) plan, wanted, output);
        }
    }

    void stream(RowSet rows, List<Symbol> layout, List<Symbol> wanted, Pipeline output) {
        output.run(
                new RowSetSource(rows.project(ExecutionContext.positions(wanted, layout)), context.batchSize()),
                context);
    }

    private void produceLeaf(LeafPlan plan, List<Symbol> wanted, Pipeline output) {
        if (plan instanceof ScanNode scan) {
            scans.run(scan, List.of(), wanted, output);
        } else if (plan instanceof RangeNode range) {
            output.selecting(wanted, range.outputs()).run(new RangeSource(range, context.batchSize()), context);
        } else if (plan instanceof H2QueryNode query) {
            stream(scans.query(query, context.memory()), query.outputs(), wanted, output);
        } else if (plan instanceof CteScanNode scan) {
            stream(
                    shared(scan.cte()),
                    requireNonNull(layouts.get(scan.cte())),
                    Lists.map(wanted, scan::columnOf),
                    output);
        } else {
            try (Reservation memory = context.memory().part()) {
                stream(constants((ValuesNode) plan, memory), plan.outputs(), wanted, output);
            }
        }
    }

    private void produceUnary(UnaryPlan plan, List<Symbol> wanted, Pipeline output) {
        if (plan instanceof ProjectNode project) {
            compute(project.input(), Lists.map(wanted, project.assignments()::get), output);
        } else if (plan instanceof FilterNode filter) {
            filter(filter, wanted, output);
        } else if (plan instanceof ExchangeNode) {
            produce(plan.input(), wanted, output.inParallel());
        } else {
            new Blocking(this).produce(plan, wanted, output);
        }
    }

    private void compute(Plan input, List<? extends Scalar> expressions, Pipeline output) {
        List<Scalar> values = Lists.map(expressions, value -> SessionValues.resolve(value, context.host()));
        List<Symbol> layout = List.copyOf(Scalars.symbols(values));
        produce(
                input,
                layout,
                layout.equals(values) ? output : output.after(ProjectOperator.stage(values, layout, context.loops())));
    }

    private void filter(FilterNode filter, List<Symbol> wanted, Pipeline output) {
        Scalar predicate = SessionValues.resolve(filter.predicate(), context.host());
        if (filter.input() instanceof ScanNode scan) {
            scans.run(scan, Predicates.conjuncts(predicate), wanted, output);
            return;
        }
        List<Symbol> layout = Lists.union(wanted, Scalars.symbols(filter.predicate()));
        produce(filter.input(), layout, output.after((next, own) -> {
            Condition condition = new ConditionCompiler(layout, own).compile(predicate, context.loops());
            return new FilterOperator(
                    condition, ExecutionContext.positions(wanted, layout), context.batchSize(), own.memory(), next);
        }));
    }

    private void recurse(RecursiveNode recursion, List<Symbol> wanted, Pipeline output) {
        layouts.put(recursion.previous(), recursion.outputs());
        RowSetBuilder all = new RowSetBuilder(recursion.outputs().size(), context.memory());
        RowSetBuilder round = collect(recursion.anchor(), recursion.sources().get(0), LimitNode.ALL);
        while (round.size() > 0) {
            context.token().check();
            sharedResults.put(recursion.previous(), round.build());
            RowSetBuilder next = collect(recursion.step(), recursion.sources().get(1), LimitNode.ALL);
            all.absorb(List.of(round), context.chunks());
            round = next;
        }
        stream(all.build(), recursion.outputs(), wanted, output);
    }

    /** Computed when it is first read, so one that a satisfied limit never reaches costs nothing. */
    private RowSet shared(Cte cte) {
        RowSet rows = sharedResults.get(cte);
        if (rows == null) {
            Plan definition = requireNonNull(definitions.get(cte));
            Supplier<RowSet> compute = () -> collect(definition, requireNonNull(layouts.get(cte)), LimitNode.ALL)
                    .build();
            rows = cte.kept() == null ? compute.get() : data.kept(cte.kept(), compute);
            sharedResults.put(cte, rows);
        }
        return rows;
    }

    private RowSet constants(ValuesNode values, Reservation memory) {
        Vector[] columns = new Vector[values.outputs().size()];
        Arrays.setAll(columns, column -> {
            context.token().check();
            @Nullable
            Object[] cells =
                    values.rows().stream().map(row -> row.get(column).value()).toArray();
            return new VectorBuffer(memory).encode(values.outputs().get(column).type(), cells, cells.length);
        });
        return new RowSet(columns, values.rows().size());
    }
}
