package dev.millrace.planner.optimize;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.cost.H2Costs;
import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.cost.WireCosts;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.memo.MemoContents;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.QueryPlan;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.property.PlanSanityChecker;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rewriter;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/** Takes a bound query through the rewriters and Cascades to a route and a physical plan. */
public final class Optimizer {
    private final QueryPlan bound;
    private final RewriteContext context;
    private final Observer observer;

    /** Sees the plan after binding and after each pass. */
    public interface Observer {
        Observer NONE = (pass, plan) -> {};
        Observer SANITY_CHECKS = (pass, plan) -> PlanSanityChecker.check(plan, pass);

        void after(String pass, QueryPlan plan);

        /** The input of the pass whose result comes next. With CTEs it need not be the previous pass's result. */
        default void before(String pass, QueryPlan plan) {}

        /** A rule has changed the plan, or has added an alternative to the memo. */
        default void fired(String rule) {}

        /** A CTE has been copied into its readers, for a search whose plan may or may not be chosen. */
        default void inlined(Plan before, Plan after) {}

        /** The search whose plan is chosen. The passes that follow are given physical plans. */
        default void searched(Supplier<MemoContents> memo) {}

        /** Whether to show it all passes even if the query stays in H2. That changes no decision. */
        default boolean wantsSearch() {
            return false;
        }
    }

    public Optimizer(RewriteContext context, Observer observer) {
        this.bound = context.query();
        this.context = context.withFirings(observer::fired);
        this.observer = observer;
    }

    /**
     * Decides the route.
     *
     * @param engineOnly whether to use the engine even where H2 is cheaper
     * @param h2JoinOrders the aliases in each SELECT for which H2's own choice of join order is known, in that order
     * @throws UnsupportedQueryException if the engine cannot run the query
     */
    public Decision optimize(boolean engineOnly, List<List<String>> h2JoinOrders) {
        observer.after("binding", bound);
        Statistics statistics = context.statistics();
        Estimator estimator = new Estimator(statistics);
        H2Costs h2 = new H2Costs(bound.root(), estimator, h2JoinOrders);
        boolean ruledOut = context.statistics().distortion().rulesOutOriginal();
        double sending =
                WireCosts.rows(estimator.rows(bound.root()), bound.columns().size(), statistics);
        double originalCost = ruledOut ? Double.MAX_VALUE : h2.of(bound.root()) + sending;
        boolean stopsEarly = !ruledOut && h2.stopsEarlyForAnyValues(bound.root());
        if (!engineOnly && (originalCost <= EngineCosts.START_UP + WireCosts.startUp(statistics) || stopsEarly)) {
            if (observer.wantsSearch()) {
                finish(search(0));
            }
            return new Decision(Route.H2, bound, originalCost, OptionalDouble.empty(), 0, stopsEarly);
        }
        CascadesOptimizer.Candidate chosen = engineOnly ? search(0) : cheapest(originalCost);
        double cost = chosen.best().cost() + WireCosts.startUp(statistics);
        if (!engineOnly && originalCost <= cost) {
            if (observer.wantsSearch()) {
                finish(chosen);
            }
            return new Decision(Route.H2, bound, originalCost, OptionalDouble.of(cost), 0, false);
        }
        Plan physical = finish(chosen);
        double loading = EngineCosts.loading(physical, statistics);
        // The search has charged for the columns that are now fetched late.
        double spared =
                EngineCosts.LOAD_SHARE * (EngineCosts.loading(chosen.best().plan(), statistics) - loading);
        return new Decision(
                Route.of(physical),
                bound.withRoot(physical),
                originalCost,
                OptionalDouble.of(cost - spared),
                loading,
                false);
    }

    private Plan finish(CascadesOptimizer.Candidate chosen) {
        observer.searched(chosen.best().memo());
        observer.before(CascadesOptimizer.NAME, bound.withRoot(chosen.normalized()));
        chosen.best().rules().forEach(observer::fired);
        observer.after(CascadesOptimizer.NAME, bound.withRoot(chosen.best().plan()));
        return run(Passes.PHYSICAL, chosen.best().plan());
    }

    /** A kept result covers whole tables, so a query that needs little of them may do better without. */
    private CascadesOptimizer.Candidate cheapest(double originalCost) {
        CascadesOptimizer.Candidate first = search(originalCost);
        if (!Plans.contains(
                first.normalized(),
                node -> node instanceof WithNode with && with.cte().isKept())) {
            return first;
        }
        RewriteContext withoutKept = context.without(Lists.map(Passes.KEEPING, Rewriter::name));
        CascadesOptimizer.Candidate other = new Optimizer(withoutKept, observer).search(originalCost);
        return other.best().cost() < first.best().cost() ? other : first;
    }

    private CascadesOptimizer.Candidate search(double h2CostLimit) {
        return new CascadesOptimizer(context, h2CostLimit, plan -> run(Passes.NORMALIZATION, plan), observer)
                .optimize(run(Passes.SUBQUERIES, bound.root()));
    }

    private Plan run(List<Rewriter> passes, Plan plan) {
        Plan current = plan;
        for (Rewriter pass : passes) {
            if (context.isEnabled(pass.name())) {
                context.checkpoint().run();
                observer.before(pass.name(), bound.withRoot(current));
                current = pass.rewrite(current, context);
                observer.after(pass.name(), bound.withRoot(current));
            }
        }
        return current;
    }
}
