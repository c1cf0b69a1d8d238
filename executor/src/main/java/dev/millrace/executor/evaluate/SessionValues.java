package dev.millrace.executor.evaluate;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;

/** Replaces CURRENT_DATE and its kin by their values in this execution, so that kernels and scans see constants. */
public final class SessionValues {
    private SessionValues() {}

    /** Call this on the thread that runs the statement. */
    public static Scalar resolve(Scalar scalar, Host host) {
        if (!(scalar instanceof Call call) || !Scalars.readsSession(call)) {
            return scalar;
        }
        Call resolved = call.withArguments(Lists.map(call.arguments(), argument -> resolve(argument, host)));
        boolean constant = resolved.arguments().stream()
                .allMatch(argument -> argument instanceof Literal || argument instanceof BoundParameter);
        // A CASE of constants would be typed by the branch that it takes.
        return constant && !call.is(Operation.CASE)
                ? host.evaluate(resolved).map(Scalar.class::cast).orElse(resolved)
                : resolved;
    }
}
