package dev.millrace.planner.template;

import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.KeptResult;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.WithNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
        return (page.equals(query.page()) || page.equals(query.page().shared()))
                && basis.layout().admits(query);
    }

    boolean readsView() {
        return Plans.find(plan(), WithNode.class).stream()
                .map(with -> with.cte().kept())
                .anyMatch(kept -> kept != null && kept.origin() == KeptResult.Origin.VIEW);
    }

    /** The literal slots in conditions that read no column, which a rewriter would have decided had it seen them. */
    Set<Slot> decisiveSlots() {
        Set<Slot> slots = new HashSet<>();
        collectDecisiveSlots(plan(), slots);
        return slots;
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

    private static void collectDecisiveSlots(Plan plan, Set<Slot> into) {
        if (plan instanceof FilterNode || plan instanceof JoinNode) {
            for (Scalar conjunct : Predicates.conjuncts(plan.expressions().get(0))) {
                if (Scalars.isConstant(conjunct) && !Scalars.readsSession(conjunct)) {
                    Scalars.rewrite(conjunct, part -> {
                        if (part instanceof Slot slot && slot.isLiteral()) {
                            into.add(slot);
                        }
                        return part;
                    });
                }
            }
        }
        (plan instanceof H2QueryNode part ? List.of(part.source()) : plan.inputs())
                .forEach(input -> collectDecisiveSlots(input, into));
    }
}
