package dev.millrace.executor.pipeline;

import dev.millrace.executor.evaluate.FusableCondition;
import dev.millrace.executor.fuse.LoopBuilder;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.Formula;
import dev.millrace.executor.vector.LongVector;

/** Passes the rows whose value in one column may be among the keys of a join's build side. */
record KeyCondition(KeyFilter keys, int column) implements FusableCondition {
    @Override
    public int select(Batch batch, int[] rows) {
        return keys.select((LongVector) batch.vector(column), batch.size(), rows);
    }

    @Override
    public int failure(Batch batch, LoopBuilder loop) {
        Formula values = batch.column(column).formula();
        return values == null ? LoopBuilder.NONE : keys.absent(values, loop);
    }
}
