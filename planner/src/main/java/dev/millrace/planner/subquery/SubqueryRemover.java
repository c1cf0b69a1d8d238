package dev.millrace.planner.subquery;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.property.TruthTests;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rewriter;
import dev.millrace.planner.rewrite.SimplePlanRewriter;
import java.util.List;

/** Replaces the subqueries of one kind, either the correlated or the uncorrelated ones, wherever they are. */
abstract class SubqueryRemover implements Rewriter {
    private final ApplyNode.Kind kind;
    private final boolean correlated;

    SubqueryRemover(ApplyNode.Kind kind, boolean correlated) {
        this.kind = kind;
        this.correlated = correlated;
    }

    /**
     * A plan with at least the node's outputs.
     *
     * @param mustBeTrue whether it only matters if the result is true, so that NULL may become FALSE
     */
    abstract Plan remove(ApplyNode apply, boolean mustBeTrue, Decorrelator decorrelator);

    @Override
    public final Plan rewrite(Plan root, RewriteContext context) {
        if (!Plans.contains(root, this::removes)) {
            return root;
        }
        return new Visitor(new Decorrelator(context.symbols()), TruthTests.of(root, context.resultColumns()))
                .remove(root);
    }

    private boolean removes(Plan node) {
        return node instanceof ApplyNode apply && apply.kind() == kind && apply.isCorrelated() == correlated;
    }

    /** The context is the conjuncts that every row must satisfy further up. */
    private final class Visitor extends SimplePlanRewriter<List<Scalar>> {
        private final Decorrelator decorrelator;
        private final TruthTests tests;

        Visitor(Decorrelator decorrelator, TruthTests tests) {
            this.tests = tests;
            this.decorrelator = decorrelator;
        }

        Plan remove(Plan root) {
            return rewrite(root, List.of());
        }

        @Override
        protected Plan visitPlan(Plan plan, List<Scalar> required) {
            return rewriteInputs(plan, List.of());
        }

        @Override
        protected Plan visitFilter(FilterNode filter, List<Scalar> required) {
            return rewriteInputs(filter, Lists.concat(required, filter.conjuncts()));
        }

        @Override
        protected Plan visitApply(ApplyNode original, List<Scalar> required) {
            List<Plan> inputs = List.of(rewrite(original.input(), required), rewrite(original.subquery(), List.of()));
            ApplyNode apply = (ApplyNode) Plans.replaceInputs(original, inputs);
            if (!removes(apply)) {
                return apply;
            }
            boolean mustBeTrue = required.contains(apply.result()) || tests.onlyAsksIfTrue(apply.result());
            return SubqueryRemover.this.remove(apply, mustBeTrue, decorrelator);
        }
    }
}
