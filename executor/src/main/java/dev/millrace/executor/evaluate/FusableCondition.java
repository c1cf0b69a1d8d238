package dev.millrace.executor.evaluate;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.vector.Batch;

/** A condition that can be part of a generated loop. There it cannot raise an error, so it may see any row. */
public interface FusableCondition extends Condition {
    /** Has the loop test the condition; false if this batch needs kernels. */
    boolean addTo(FusedLoop loop, Batch batch);
}
