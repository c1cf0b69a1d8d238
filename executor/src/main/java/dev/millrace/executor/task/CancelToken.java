package dev.millrace.executor.task;

import java.util.function.BooleanSupplier;

/** Tells the threads of one execution to stop. Every loop that can run long checks it about once a batch. */
public final class CancelToken {
    private volatile boolean cancelled;
    private volatile BooleanSupplier condition = () -> false;

    /** May be called from any thread. */
    public void cancel() {
        cancelled = true;
    }

    /** Also stops the execution once the condition holds, such as a deadline having passed. */
    public void cancelWhen(BooleanSupplier stop) {
        condition = stop;
    }

    public boolean isCancelled() {
        return cancelled || condition.getAsBoolean();
    }

    /** Throws {@link QueryCancelledException} if the execution should stop. */
    public void check() {
        if (isCancelled()) {
            throw new QueryCancelledException();
        }
    }
}
