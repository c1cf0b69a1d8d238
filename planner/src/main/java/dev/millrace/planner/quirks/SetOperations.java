package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.ast.Nodes;
import dev.millrace.planner.ast.Query;
import dev.millrace.planner.type.ReasonCode;

/** H2 adds DISTINCT to the operands of a set operation when it runs one, which has side effects. */
public final class SetOperations {
    private SetOperations() {}

    public static void checkRightOfIntersect(Query operand) {
        if (operand instanceof Query.With with) {
            checkRightOfIntersect(with.body());
        } else if (operand instanceof Query.Ordered ordered && ordered.fetch().isAbsent()) {
            checkRightOfIntersect(ordered.body());
        } else if (operand instanceof Query.Ordered
                || (operand instanceof Query.Select select
                        && !select.distinctOn().isEmpty())) {
            throw refuse("a row limit or DISTINCT ON to the right of INTERSECT, whose duplicates H2 keeps");
        }
    }

    /** The text of an expression is its label, so the label changes too. */
    public static void checkLabel(Expression unnamed) {
        if (Nodes.contains(unnamed, Query.SetOperation.class)) {
            throw refuse(
                    ReasonCode.COLUMN_WITHOUT_ALIAS,
                    "a set operation in a result column without an alias, which H2 relabels");
        }
    }
}
