package dev.millrace.planner.property;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.UnaryPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Collects the comparisons with literals that hold for every row of a plan. */
public final class KnownPredicates {
    private KnownPredicates() {}

    /** Conditions of the form of {@link Predicates#comparedSymbol}, on the plan's outputs. */
    public static List<Scalar> of(Plan plan) {
        List<Scalar> known = new ArrayList<>();
        collect(plan, known);
        return known;
    }

    private static void collect(Plan plan, List<Scalar> known) {
        if (plan instanceof FilterNode filter) {
            known.addAll(Lists.filter(
                    filter.conjuncts(),
                    conjunct -> Predicates.comparedSymbol(conjunct).isPresent()));
            collect(filter.input(), known);
        } else if (plan instanceof JoinNode join) {
            collect(join.left(), known);
            if (join.kind() == JoinKind.INNER) {
                collect(join.right(), known);
            }
        } else if (plan instanceof ProjectNode project) {
            for (Scalar condition : of(project.input())) {
                Symbol source = Scalars.symbols(condition).iterator().next();
                int position = project.expressions().indexOf(source);
                if (position >= 0) {
                    known.add(Scalars.substitute(
                            condition, Map.of(source, project.outputs().get(position))));
                }
            }
        } else if (plan instanceof UnaryPlan unary) {
            known.addAll(Lists.filter(of(unary.input()), condition -> Scalars.readsOnly(condition, plan.outputs())));
        }
    }
}
