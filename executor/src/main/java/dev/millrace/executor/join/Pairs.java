package dev.millrace.executor.join;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.VectorBuffer;

/** Up to a batch of pairs of a probe row and a build row. */
final class Pairs {
    final int[] probeRows;
    final int[] buildRows;
    int count;

    private final RowSet build;
    private final boolean oncePerProbeRow;
    private final BatchSelector selector;
    private final VectorBuffer[] buffers;

    /** @param oncePerProbeRow whether no probe row repeats, so that as many pairs as probe rows are just those rows */
    Pairs(RowSet build, boolean oncePerProbeRow, int capacity, Reservation scratch) {
        this.selector = new BatchSelector(scratch);
        this.probeRows = scratch.ints(capacity);
        this.buildRows = scratch.ints(capacity);
        this.build = build;
        this.oncePerProbeRow = oncePerProbeRow;
        this.buffers = BatchSelector.newBuffers(build.width(), scratch);
    }

    /** The probe columns followed by the build columns. */
    Batch toBatch(Batch probe) {
        Batch left =
                oncePerProbeRow ? selector.filter(probe, probeRows, count) : selector.select(probe, probeRows, count);
        return left.beside(build.batch(buildRows, count, buffers));
    }
}
