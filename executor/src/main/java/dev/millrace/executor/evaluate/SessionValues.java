package dev.millrace.executor.evaluate;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import java.util.List;

/**
 * Replaces CURRENT_DATE and its kin, and the other constant calls that a plan must keep, by their values in this execution,
 * so that kernels and scans see constants.
 */
public final class SessionValues {
    private SessionValues() {}

    /** Call this on the thread that runs the statement. */
    public static Scalar resolve(Scalar scalar, Host host) {
        if (!(scalar instanceof Call call) || call.is(Operation.TOO_MANY_ROWS)) {
            return scalar;
        }
        List<Scalar> arguments = Lists.map(call.arguments(), argument -> resolve(argument, host));
        Call resolved = Lists.sameElements(arguments, call.arguments()) ? call : call.withArguments(arguments);
        boolean constant = resolved.arguments().stream()
                .allMatch(argument -> argument instanceof Literal || argument instanceof BoundParameter);
        // A CASE of constants would be typed by the branch that it takes.
        return constant && !call.is(Operation.CASE)
                ? host.evaluate(resolved).map(Scalar.class::cast).orElse(resolved)
                : resolved;
    }
}
