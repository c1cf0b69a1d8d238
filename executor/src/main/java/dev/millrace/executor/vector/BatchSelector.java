package dev.millrace.executor.vector;

import dev.millrace.executor.memory.Reservation;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes batches of some of another batch's rows, without copying any values. Each is valid until the next is made. */
public final class BatchSelector {
    /** An empty buffer, and its column in the current batch. */
    private static final int COLUMN_BYTES = 96;

    private final Reservation memory;
    private VectorBuffer[] buffers = {};
    private VectorBuffer[] rowBuffers = {};

    public BatchSelector(Reservation memory) {
        this.memory = memory;
    }

    /** One for each column of a batch. */
    public static VectorBuffer[] newBuffers(int count, Reservation memory) {
        memory.reserve((long) COLUMN_BYTES * count);
        return Stream.generate(() -> new VectorBuffer(memory)).limit(count).toArray(VectorBuffer[]::new);
    }

    /** The same without a reservation, as for {@link VectorBuffer#VectorBuffer()}. */
    public static VectorBuffer[] newBuffers(int count) {
        return Stream.generate(VectorBuffer::new).limit(count).toArray(VectorBuffer[]::new);
    }

    /** For ascending rows without repeats, of which all make the batch itself. */
    public Batch filter(Batch batch, int[] rows, int count) {
        return count == batch.size() ? batch : select(batch, rows, count);
    }

    /** The listed rows, in any order and with repeats. The list must stay unchanged while the result is in use. */
    public Batch select(Batch batch, int[] rows, int count) {
        int width = batch.width();
        if (buffers.length < width) {
            buffers = widened(buffers, width);
            rowBuffers = widened(rowBuffers, width);
        }
        Selection direct = Selection.of(rows, count);
        @Nullable Selection[] before = new Selection[width];
        Selection[] after = new Selection[width];
        BatchColumn[] columns = new BatchColumn[width];
        for (int index = 0; index < width; index++) {
            BatchColumn column = batch.column(index);
            Selection earlier = column.selection();
            before[index] = earlier;
            // Columns from one table share a selection, and must go on sharing it.
            int first = 0;
            while (before[first] != earlier) {
                first++;
            }
            after[index] = earlier == null
                    ? direct
                    : first < index ? after[first] : earlier.narrow(rows, count, rowBuffers[index]);
            columns[index] = new BatchColumn(column.source(), after[index], buffers[index]);
        }
        return new Batch(columns, count);
    }

    private VectorBuffer[] widened(VectorBuffer[] existing, int width) {
        VectorBuffer[] added = newBuffers(width - existing.length, memory);
        VectorBuffer[] all = Arrays.copyOf(existing, width);
        System.arraycopy(added, 0, all, existing.length, added.length);
        return all;
    }
}
