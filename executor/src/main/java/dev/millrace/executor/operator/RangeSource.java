package dev.millrace.executor.operator;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.plan.RangeNode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.function.IntPredicate;

/** Makes the rows of SYSTEM_RANGE as they are read. */
public final class RangeSource implements Source {
    private final RangeNode range;
    private final int batchSize;

    public RangeSource(RangeNode range, int batchSize) {
        this.range = range;
        this.batchSize = batchSize;
    }

    @Override
    public int morsels() {
        long batches = (range.count() + batchSize - 1) / batchSize;
        if (batches > Integer.MAX_VALUE) {
            throw new UnsupportedQueryException("not supported by the engine: a SYSTEM_RANGE with so many rows");
        }
        return (int) batches;
    }

    @Override
    public IntPredicate reader(Operator output, Reservation scratch) {
        VectorBuffer buffer = new VectorBuffer(scratch);
        return morsel -> {
            long skipped = (long) morsel * batchSize;
            int count = (int) Math.min(batchSize, range.count() - skipped);
            long[] values = buffer.longs(count);
            for (int row = 0; row < count; row++) {
                values[row] = range.first() + (skipped + row) * range.step();
            }
            Vector column = new LongVector(LongCodec.INTEGER, values, null, null, values[0], values[count - 1]);
            return output.push(Batch.of(count, column));
        };
    }
}
