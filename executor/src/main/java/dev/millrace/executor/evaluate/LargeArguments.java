package dev.millrace.executor.evaluate;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.type.OpaqueValue;
import org.jspecify.annotations.Nullable;

/** Reserves, for one call at a time, what H2's code takes to read the large objects among the arguments. */
record LargeArguments(Host.RowFunction function, Reservation memory, CancelToken token) implements Host.RowFunction {
    @Override
    public @Nullable Object apply(@Nullable Object[] arguments) {
        long bytes = 0;
        for (Object argument : arguments) {
            bytes += argument instanceof OpaqueValue value ? value.readingBytes() : 0;
        }
        token.check();
        memory.reserve(bytes);
        try {
            return function.apply(arguments);
        } finally {
            memory.release(bytes);
        }
    }
}
