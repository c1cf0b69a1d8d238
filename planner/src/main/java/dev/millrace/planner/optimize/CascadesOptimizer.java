package dev.millrace.planner.optimize;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.memo.Cascades;
import dev.millrace.planner.memo.SearchOptions;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.rewrite.RemoveUnusedCTE;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Normalizes a plan without subqueries and searches it. Sharing a CTE computes it once, while inlining lets each
 * reader push its own filters and joins into it, so both are searched and the cheaper is kept.
 */
final class CascadesOptimizer {
    static final String NAME = "CascadesOptimizer";
    static final String DESCRIPTION =
            "Chooses join order, algorithms, shared CTEs and what H2 runs, by estimated cost.";

    /** Each CTE that is read several times costs one more search, so only so many are tried inlined. */
    private static final int MAX_INLINING_TRIALS = 6;

    private final RewriteContext context;
    private final SearchOptions options;
    private final UnaryOperator<Plan> normalization;
    private final Optimizer.Observer observer;

    /** One choice of CTEs to inline: the plan before and after normalization, and the outcome of its search. */
    record Candidate(Plan plan, Plan normalized, Cascades.Result best) {}

    /** Switched off, it still costs the plan, but takes the joins as they are. */
    CascadesOptimizer(
            RewriteContext context,
            double h2CostLimit,
            UnaryOperator<Plan> normalization,
            Optimizer.Observer observer) {
        this.observer = observer;
        this.context = context;
        this.options = new SearchOptions(context.isEnabled(NAME), true, h2CostLimit);
        this.normalization = normalization;
    }

    /** @throws UnsupportedQueryException if the plan cannot be run */
    Candidate optimize(Plan plan) {
        Candidate best = search(plan);
        List<Cte> shared = Lists.filter(
                Lists.map(Plans.find(plan, WithNode.class), WithNode::cte),
                cte -> options.explores() && cte.kind() == Cte.Kind.PLAIN);
        for (Cte cte : shared.subList(Math.max(0, shared.size() - MAX_INLINING_TRIALS), shared.size())) {
            Plan copied = Plans.transformUp(
                    best.plan(),
                    node -> node instanceof WithNode with && with.cte().equals(cte)
                            ? RemoveUnusedCTE.inline(with, context.symbols())
                            : node);
            observer.inlined(best.plan(), copied);
            Candidate inlined = search(copied);
            best = inlined.best().cost() < best.best().cost() ? inlined : best;
        }
        return best;
    }

    private Candidate search(Plan plan) {
        Plan normalized = normalization.apply(plan);
        return new Candidate(
                plan,
                normalized,
                Cascades.optimize(normalized, context, options)
                        .orElseThrow(() -> new UnsupportedQueryException(
                                ReasonCode.REWRITER_DISABLED, "a rewriter that this query needs is switched off")));
    }
}
