package dev.millrace.planner.optimize;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.H2Costs;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.memo.Cascades;
import dev.millrace.planner.memo.Location;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.property.PlanSanityChecker;
import dev.millrace.planner.rewrite.RemoveUnusedCTE;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rewriter;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;
import java.util.OptionalDouble;

/** Takes a bound query through the rewriters and Cascades to a route and a physical plan. */
public final class Optimizer {
    /** Each CTE that is read several times costs one more search, so only so many are tried inlined. */
    private static final int MAX_INLINING_TRIALS = 6;

    private final QueryPlan bound;
    private final RewriteContext context;
    private final boolean checked;

    /** A variant of the query before normalization, and its search. */
    private record Candidate(Plan plan, Cascades search, Cascades.Result best) {}

    /** @param checked whether to verify the plan after each pass */
    public Optimizer(QueryPlan bound, RewriteContext context, boolean checked) {
        this.bound = bound;
        this.context = context;
        this.checked = checked;
    }

    /**
     * Decides the route.
     *
     * @param engineOnly whether to use the engine even where H2 is cheaper
     * @throws UnsupportedQueryException if the engine cannot run the query
     */
    public Decision optimize(boolean engineOnly) {
        check(bound.root(), "binding");
        H2Costs h2 = new H2Costs(bound.root(), new Estimator(context.statistics()));
        double originalCost = h2.of(bound.root());
        if (!engineOnly && (originalCost <= EngineCosts.START_UP || h2.stopsEarlyForAnyValues(bound.root()))) {
            return new Decision(
                    Route.H2, bound, originalCost, OptionalDouble.empty(), h2.stopsEarlyForAnyValues(bound.root()));
        }
        Candidate chosen = cheapestUseOfCtes(run(Passes.SUBQUERIES, bound.root()));
        chosen.search().addOriginal(bound.root(), originalCost);
        Cascades.Result inH2 = chosen.search().best(Location.H2).orElseThrow();
        if (!engineOnly && inH2.cost() <= chosen.best().cost()) {
            return new Decision(
                    Route.H2,
                    bound,
                    originalCost,
                    OptionalDouble.of(chosen.best().cost()),
                    false);
        }
        check(chosen.best().plan(), "CascadesOptimizer");
        Plan physical = run(Passes.PHYSICAL, chosen.best().plan());
        return new Decision(
                Route.ENGINE,
                bound.withRoot(physical),
                originalCost,
                OptionalDouble.of(chosen.best().cost()),
                false);
    }

    /** Sharing computes a CTE once; inlining lets each reader push its own filters and joins into it. */
    private Candidate cheapestUseOfCtes(Plan plan) {
        Candidate best = search(plan);
        List<Cte> shared = Lists.map(Plans.find(plan, WithNode.class), WithNode::cte);
        for (Cte cte : shared.subList(Math.max(0, shared.size() - MAX_INLINING_TRIALS), shared.size())) {
            Candidate inlined = search(Plans.transformUp(
                    best.plan(),
                    node -> node instanceof WithNode with && with.cte().equals(cte)
                            ? RemoveUnusedCTE.inline(with, context.symbols())
                            : node));
            best = inlined.best().cost() < best.best().cost() ? inlined : best;
        }
        return best;
    }

    private Candidate search(Plan plan) {
        Cascades search = new Cascades(bound.withRoot(run(Passes.NORMALIZATION, plan)), context.statistics(), true);
        Cascades.Result best = search.best(Location.ENGINE)
                .orElseThrow(() -> new UnsupportedQueryException("a rewriter that this query needs is switched off"));
        return new Candidate(plan, search, best);
    }

    private Plan run(List<Rewriter> passes, Plan plan) {
        Plan current = plan;
        for (Rewriter pass : passes) {
            if (context.isEnabled(pass.name())) {
                current = pass.rewrite(current, context);
                check(current, pass.name());
            }
        }
        return current;
    }

    private void check(Plan plan, String pass) {
        if (checked) {
            PlanSanityChecker.check(bound.withRoot(plan), pass);
        }
    }
}
