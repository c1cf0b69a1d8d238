package dev.millrace.executor.spill;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cuts one thread's batches into blocks: it gathers small ones, and divides those with long values. */
final class SpoolWriter {
    private final SpillFile file;
    private final int width;
    private final Reservation memory;
    private final List<SpillFile.Block> blocks = new ArrayList<>();
    private RowSetBuilder pending;
    private long pendingBytes;

    SpoolWriter(SpillFile file, int width, Reservation memory) {
        this.file = file;
        this.width = width;
        this.memory = memory;
        this.pending = new RowSetBuilder(width, memory);
    }

    /** Appends the first rows of a batch. */
    void append(Batch batch, int count) {
        Vector[] vectors = new Vector[width];
        Arrays.setAll(vectors, batch::vector);
        RowSet rows = new RowSet(vectors, count);
        long bytes = BlockCodec.heapBytes(rows);
        if (count > 1 && !fits(count, bytes)) {
            VectorBuffer[] buffers = BatchSelector.newBuffers(width);
            append(batch, count / 2);
            append(rows.batch(count / 2, count - count / 2, buffers), count - count / 2);
            return;
        }
        if (!fits(pending.size() + count, pendingBytes + bytes)) {
            flush();
        }
        if (pending.size() == 0 && !fits(2 * count, 2 * bytes)) {
            write(rows, bytes);
        } else {
            pending.append(rows, 0);
            pendingBytes += bytes;
        }
    }

    /** All blocks, in order. */
    List<SpillFile.Block> finish() {
        flush();
        return blocks;
    }

    private boolean fits(int rows, long bytes) {
        return rows <= file.blockRows() && bytes <= file.blockBytes();
    }

    void flush() {
        if (pending.size() > 0) {
            RowSet rows = pending.build();
            // Mixed representations have become objects, which take more room than the parts did.
            write(rows, BlockCodec.heapBytes(rows));
            pending.release();
            pending = new RowSetBuilder(width, memory);
            pendingBytes = 0;
        }
    }

    private void write(RowSet rows, long bytes) {
        // This is for the encoding.
        memory.reserve(bytes);
        blocks.add(file.append(rows, bytes));
        memory.release(bytes);
    }
}
