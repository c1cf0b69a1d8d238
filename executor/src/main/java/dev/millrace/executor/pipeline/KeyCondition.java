package dev.millrace.executor.pipeline;

import dev.millrace.executor.evaluate.FusableCondition;
import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.VectorBuffer;

/** Passes the rows whose value in one column may be among the keys of a join's build side. */
record KeyCondition(KeyFilter keys, int column, VectorBuffer scratch) implements FusableCondition {
    @Override
    public int select(Batch batch, int[] rows) {
        return keys.select(batch.vector(column), batch.size(), rows, scratch);
    }

    @Override
    public boolean addTo(FusedLoop loop, Batch batch) {
        BoundedValues values = batch.column(column).bounded();
        return values != null
                && values.encoding() instanceof LongCodec codec
                && codec.scale() == 0
                && keys.requireIn(loop, values);
    }
}
