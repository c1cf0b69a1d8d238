package dev.millrace.executor.evaluate;

import dev.millrace.executor.fuse.LoopBuilder;
import dev.millrace.executor.vector.Batch;

/** A condition that can be part of a generated loop. There it cannot raise an error, so it may see any row. */
public interface FusableCondition extends Condition {
    /** In place of a value, when all rows of the batch pass. */
    int ALL_PASS = -2;

    /** Describes a value that is negative for the rows that fail; {@link LoopBuilder#NONE} if this batch needs kernels. */
    int failure(Batch batch, LoopBuilder loop);
}
