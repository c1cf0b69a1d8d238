package dev.millrace.executor.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.store.ResultMaintainer;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.KeptResult;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.RecursiveNode;
import dev.millrace.planner.plan.Refresh;
import dev.millrace.planner.plan.WithNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Compiles the common table expressions of a plan, and holds their rows in memory while it runs. */
final class SharedResults {
    private final PipelineCompiler compiler;
    private final DataSource data;
    private final Map<Cte, List<Symbol>> layouts = new HashMap<>();
    private final Map<Cte, CollectingPipeline> definitions = new HashMap<>();
    private final Map<Cte, RowSet> results = new HashMap<>();

    SharedResults(PipelineCompiler compiler, DataSource data) {
        this.compiler = compiler;
        this.data = data;
    }

    Pipeline compile(WithNode with, List<Symbol> wanted) {
        KeptResult kept = with.cte().kept();
        List<Symbol> layout = kept == null ? with.definition().outputs() : kept.columns();
        layouts.put(with.cte(), layout);
        definitions.put(with.cte(), compiler.collecting(with.definition(), layout, LimitNode.ALL));
        return compiler.compile(with.body(), wanted);
    }

    Pipeline compile(CteScanNode scan, List<Symbol> wanted) {
        List<Symbol> columns = Lists.map(wanted, scan::columnOf);
        return compiler.streaming(() -> rows(scan.cte()), requireNonNull(layouts.get(scan.cte())), columns);
    }

    Pipeline compile(RecursiveNode recursion, List<Symbol> wanted) {
        layouts.put(recursion.previous(), recursion.outputs());
        CollectingPipeline anchor =
                compiler.collecting(recursion.anchor(), recursion.sources().get(0), LimitNode.ALL);
        CollectingPipeline step =
                compiler.collecting(recursion.step(), recursion.sources().get(1), LimitNode.ALL);
        return compiler.streaming(() -> recurse(recursion, anchor, step), recursion.outputs(), wanted);
    }

    private RowSet recurse(RecursiveNode recursion, CollectingPipeline anchor, CollectingPipeline step) {
        ExecutionContext context = compiler.context();
        RowSetBuilder all = new RowSetBuilder(recursion.outputs().size(), context.memory());
        RowSetBuilder round = anchor.run();
        while (round.size() > 0) {
            context.token().check();
            results.put(recursion.previous(), round.build());
            RowSetBuilder next = step.run();
            all.absorb(List.of(round), context.chunks());
            round = next;
        }
        return all.build();
    }

    /** Computed when it is first read, so one that a satisfied limit never reaches costs nothing. */
    private RowSet rows(Cte cte) {
        RowSet rows = results.get(cte);
        if (rows == null) {
            Supplier<RowSet> compute =
                    () -> requireNonNull(definitions.get(cte)).run().build();
            rows = cte.kept() == null ? compute.get() : kept(cte.kept(), compute);
            results.put(cte, rows);
        }
        return rows;
    }

    private RowSet kept(KeptResult result, Supplier<RowSet> compute) {
        try (ResultMaintainer maintainer = result.refresh() instanceof Refresh.Incremental incremental
                ? new ViewMaintainer(result.tables(), incremental, data, compiler.context())
                : ResultMaintainer.NONE) {
            return data.kept(result, compute, maintainer);
        }
    }
}
