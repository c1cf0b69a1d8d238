package dev.millrace.executor.operator;

import dev.millrace.executor.vector.Batch;

/** Takes the batches of one thread, in order. No batch is empty, and none may be kept after the call. */
public interface Operator {
    /** False once it wants no more rows from the current run. */
    boolean push(Batch batch);
}
