package dev.millrace.driver.route;

import dev.millrace.driver.config.Mode;
import dev.millrace.planner.cost.Estimator;
import dev.millrace.planner.explain.PlanPrinter;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.optimize.Decision;
import dev.millrace.planner.optimize.Route;

/** The text of EXPLAIN MILLRACE. */
final class Explanation {
    private Explanation() {}

    static String ofRefusal(String reason) {
        return heading(Route.H2, reason);
    }

    static String of(QueryPlanner.Result planned, Mode mode) {
        Decision decision = planned.query().decision();
        String other = decision.cost().isPresent()
                ? Reasons.duration(decision.cost().getAsDouble())
                        + (decision.route() == Route.H2 ? " at best otherwise, " : " for this plan, ")
                : "";
        return heading(decision.route(), Reasons.of(decision, mode))
                + String.join("", Lists.map(planned.warnings(), warning -> "Warning: " + warning + "\n"))
                + "Estimated time: " + other + Reasons.duration(decision.originalCost()) + " for the original in H2\n\n"
                + PlanPrinter.print(decision.plan().root(), new Estimator(planned.statistics()));
    }

    private static String heading(Route route, String reason) {
        return "Route: " + route.label() + "\nReason: " + reason + "\n";
    }
}
