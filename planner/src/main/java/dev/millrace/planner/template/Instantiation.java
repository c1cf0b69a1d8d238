package dev.millrace.planner.template;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.rewrite.ExpressionSimplifier;
import dev.millrace.planner.sqlgen.SqlGenerator;

/** Puts one query's values into the physical plan of a template. */
final class Instantiation {
    private final ShapedQuery query;
    private final ExpressionSimplifier simplifier;

    Instantiation(ShapedQuery query) {
        this.query = query;
        this.simplifier = new ExpressionSimplifier(query.context());
    }

    Plan of(Plan template) {
        return query.page().enforce(Plans.transformUp(template, this::physical));
    }

    private Plan physical(Plan node) {
        if (node instanceof H2QueryNode part) {
            return regenerated(part);
        }
        Plan filled = filled(node);
        // A join's condition is left as it is, since the plan relies on its keys.
        return !(node instanceof JoinNode) && node.expressions().stream().anyMatch(Instantiation::mayFold)
                ? Plans.mapExpressions(filled, simplifier::simplifyFilter, simplifier::simplify)
                : filled;
    }

    private Plan filled(Plan node) {
        Plan filled = query.page().fill(Constants.mapScalars(node, this::filled));
        return filled instanceof JoinNode join ? join.withMethod(join.method().withKeys(this::filled)) : filled;
    }

    private Scalar filled(Scalar scalar) {
        return Slot.fill(scalar, query::valueOf);
    }

    /** Whether a part has a spelling depends on the types of its constants alone, and those are the same. */
    private Plan regenerated(H2QueryNode part) {
        Plan source = Plans.transformUp(part.source(), this::filled);
        return part.lookUp()
                .map(key -> SqlGenerator.generateLookUp(source, key))
                .orElseGet(() -> SqlGenerator.generate(source))
                .orElseThrow();
    }

    /** Whether a slot has kept a rewriter from computing a call, or from unwrapping a cast that is compared with it. */
    private static boolean mayFold(Scalar scalar) {
        return Scalars.contains(
                scalar,
                part -> part instanceof Call call
                        && call.arguments().stream().anyMatch(Slot.class::isInstance)
                        && (Scalars.isConstant(call)
                                || (call.argument(0) instanceof Call cast
                                        && (cast.is(Operation.CAST) || cast.is(Operation.CONVERT)))));
    }
}
