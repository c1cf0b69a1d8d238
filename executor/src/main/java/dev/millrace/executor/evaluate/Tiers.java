package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.Kernel;
import dev.millrace.executor.kernel.Kernels;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Tier;
import java.util.List;

/** Tells the cost model which way {@link ExpressionCompiler} takes for a call. */
public final class Tiers {
    private Tiers() {}

    /** Call this on the statement's thread. */
    public static Tier of(Call call, Host host, CancelToken token) {
        boolean text = call.arguments().stream()
                .anyMatch(argument -> argument.type().kind().isString());
        if (call.is(Operation.CASE) || call.is(Operation.COALESCE) || Kernels.isExactArithmetic(call)) {
            return Tier.INLINE;
        }
        if (ConditionCompiler.isNative(call)) {
            return call.is(Operation.LIKE) ? Tier.TEXT : Tier.INLINE;
        }
        // Kernels reserve nothing until they are applied.
        try (Reservation nothing = new Reservation(new MemoryBudget(0, () -> 0))) {
            List<Kernel> kernels = Kernels.of(call, host, nothing, token);
            if (kernels.isEmpty()) {
                return Tier.H2;
            }
            Tier tier = kernels.get(0).tier();
            return tier == Tier.KERNEL && (text || call.type().kind().isString()) ? Tier.TEXT : tier;
        }
    }
}
