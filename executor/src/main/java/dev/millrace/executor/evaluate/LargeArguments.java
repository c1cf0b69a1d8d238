package dev.millrace.executor.evaluate;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.type.OpaqueValue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a call on large objects within the budget. It streams a long text if the call allows that. Otherwise it reserves
 * what H2's code takes to read the arguments, for one row at a time.
 */
final class LargeArguments implements Host.RowFunction {
    /** About what a reader and its pieces take. */
    private static final long STREAMING_BYTES = 64 << 10;

    private final Host.RowFunction function;
    private final @Nullable StreamedCall streamed;
    private final Reservation memory;
    private final CancelToken token;

    LargeArguments(Call call, Host.RowFunction function, Reservation memory, CancelToken token) {
        this.function = function;
        this.streamed = StreamedCall.of(call).orElse(null);
        this.memory = memory;
        this.token = token;
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] arguments) {
        long bytes = 0;
        for (Object argument : arguments) {
            bytes += argument instanceof OpaqueValue value ? value.readingBytes() : 0;
        }
        token.check();
        if (streamed != null && bytes > STREAMING_BYTES && arguments[0] instanceof OpaqueValue clob) {
            Object result = stream(streamed, clob);
            if (result != null) {
                return result;
            }
        }
        memory.reserve(bytes);
        try {
            return function.apply(arguments);
        } finally {
            memory.release(bytes);
        }
    }

    private @Nullable Object stream(StreamedCall call, OpaqueValue clob) {
        memory.reserve(STREAMING_BYTES);
        try {
            return clob.readText(text -> call.apply(text, token));
        } finally {
            memory.release(STREAMING_BYTES);
        }
    }
}
