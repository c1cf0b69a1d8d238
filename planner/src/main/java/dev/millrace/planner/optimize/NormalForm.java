package dev.millrace.planner.optimize;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.memo.Formulation;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.rewrite.RemoveUnusedCTE;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rewriter;
import java.util.List;
import java.util.Optional;

/** The query as the rewriters leave it, for one choice of CTEs to inline and of whether to read kept results. */
final class NormalForm implements Formulation {
    private final PassRunner passes;
    /** Before normalization, which fits a shared definition to all its readers at once. */
    private final Plan unnested;

    private final Plan normalized;

    private NormalForm(PassRunner passes, Plan unnested) {
        this.passes = passes;
        this.unnested = unnested;
        this.normalized = passes.run(Passes.NORMALIZATION, unnested);
    }

    /** With all CTEs shared that have several readers. */
    static NormalForm of(PassRunner passes) {
        return new NormalForm(
                passes, passes.run(Passes.SUBQUERIES, passes.context().query().root()));
    }

    @Override
    public Plan plan() {
        return normalized;
    }

    @Override
    public List<Cte> sharedCtes() {
        return Lists.filter(ctes(unnested), cte -> cte.kind() == Cte.Kind.PLAIN);
    }

    @Override
    public Formulation inlining(Cte cte) {
        Plan copied = Plans.transformUp(
                unnested,
                node -> node instanceof WithNode with && with.cte().equals(cte)
                        ? RemoveUnusedCTE.inline(with, passes.context().symbols())
                        : node);
        passes.observer().inlined(unnested, copied);
        return announced(new NormalForm(passes, copied));
    }

    @Override
    public Optional<Formulation> withoutKeptResults() {
        if (ctes(normalized).stream().noneMatch(Cte::isKept)) {
            return Optional.empty();
        }
        RewriteContext context = passes.context().without(Lists.map(Passes.KEEPING, Rewriter::name));
        return Optional.of(announced(of(new PassRunner(context, passes.observer()))));
    }

    private Formulation announced(NormalForm other) {
        passes.observer().reformulated(other.normalized);
        return other;
    }

    private static List<Cte> ctes(Plan plan) {
        return Lists.map(Plans.find(plan, WithNode.class), WithNode::cte);
    }
}
