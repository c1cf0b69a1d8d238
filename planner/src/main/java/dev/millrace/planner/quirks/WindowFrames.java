package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.plan.WindowFrame;
import java.util.List;
import java.util.Set;

/** Where H2 puts other rows into a window frame than the standard does, or puts them in another order. */
public final class WindowFrames {
    private WindowFrames() {}

    /** Without an order all rows are peers. For a function such as FIRST_VALUE, H2 takes those with an equal argument. */
    public static void checkFrameWithoutOrder(WindowFrame frame, boolean ofAggregate) {
        if (frame.exclusion() != WindowFrame.Exclusion.NO_OTHERS) {
            throw refuse("EXCLUDE in a window without an order, which H2 may ignore");
        }
        boolean endsAtPeers = frame.unit() != WindowFrame.Unit.ROWS
                && !(frame.start().unbounded() && frame.end().unbounded());
        if (endsAtPeers && !ofAggregate) {
            throw refuse("a RANGE or GROUPS frame without an order, where H2 takes other rows for peers");
        }
    }

    /** H2 drops such a key after it has worked out where the window's own keys are, and then sorts by other values. */
    public static void checkAggregateInOrderedWindow(Expression.Aggregate aggregate, List<Scalar> arguments) {
        boolean collects = Set.of("ARRAY_AGG", "GROUP_CONCAT", "JSON_ARRAYAGG", "LISTAGG", "STRING_AGG")
                .contains(aggregate.name());
        if (collects && sortKeys(aggregate, arguments).stream().anyMatch(Scalars::isConstant)) {
            throw refuse("a constant sort key of an aggregate in an ordered window, whose order H2 loses");
        }
    }

    /** Those of the bound arguments that follow ORDER BY. */
    private static List<Scalar> sortKeys(Expression.Aggregate aggregate, List<Scalar> arguments) {
        List<String> fragments =
                aggregate.spelling() == null ? List.of() : aggregate.spelling().fragments();
        for (int index = 1; index < fragments.size(); index++) {
            if (fragments.get(index).contains("ORDER BY")) {
                return arguments.subList(index, arguments.size());
            }
        }
        return List.of();
    }
}
