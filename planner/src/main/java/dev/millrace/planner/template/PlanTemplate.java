package dev.millrace.planner.template;

import dev.millrace.planner.optimize.Decision;
import java.util.function.Function;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.cost.Statistics;

/** A decision for all values that its layout admits. It refers to no session or database, and never changes. */
public final class PlanTemplate {
    private final Basis basis;
    private final Page page;
    private final Decision decision;

    PlanTemplate(Basis basis, Page page, Decision decision) {
        this.basis = basis;
        this.page = page;
        this.decision = decision;
    }

    public Basis basis() {
        return basis;
    }

    /** With slots, so not to be run. */
    public Plan plan() {
        return decision.plan().root();
    }

    Page page() {
        return page;
    }

    

    boolean isRightFor(ShapedQuery query) {
        return (page.equals(query.page()) || page.equals(query.page().any())) && basis.layout().admits(query);
    }

    /** The estimated time of the way that it has chosen, once the columns are loaded. */
    double cost() {
        return decision.route() == Route.H2 ? decision.originalCost() : decision.warmCost();
    }

    Decision instantiate(ShapedQuery query) {
        return decision.withPlan(
                decision.route() == Route.H2
                        ? query.context().query()
                        : decision.plan().withRoot(new Instantiation(query).of(plan())));
    }
}
