package dev.millrace.executor.join;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/** Up to a batch of pairs of a probe row and a build row. */
final class Pairs {
    final int[] probeRows;
    final int[] buildRows;
    int count;

    private final RowSet build;
    private final boolean oncePerProbeRow;
    private final BatchSelector selector;
    private final VectorBuffer[] buffers;
    private final long @Nullable [] numbers;

    /** @param oncePerProbeRow whether no probe row repeats, so that as many pairs as probe rows are just those rows */
    Pairs(RowSet build, boolean oncePerProbeRow, boolean numbered, int capacity, Reservation scratch) {
        this.numbers = numbered ? scratch.longs(capacity) : null;
        this.selector = new BatchSelector(scratch);
        this.probeRows = scratch.ints(capacity);
        this.buildRows = scratch.ints(capacity);
        this.build = build;
        this.oncePerProbeRow = oncePerProbeRow;
        this.buffers = BatchSelector.newBuffers(build.width(), scratch);
    }

    /** The probe columns followed by the build columns, and perhaps by the number of the build row. */
    Batch toBatch(Batch probe) {
        Batch left =
                oncePerProbeRow ? selector.filter(probe, probeRows, count) : selector.select(probe, probeRows, count);
        Batch pairs = left.beside(build.batch(buildRows, count, buffers));
        if (numbers == null) {
            return pairs;
        }
        for (int index = 0; index < count; index++) {
            numbers[index] = buildRows[index];
        }
        return pairs.beside(
                Batch.of(count, new LongVector(LongCodec.INTEGER, numbers, null, null, 0, build.size() - 1L)));
    }
}
