package dev.millrace.executor.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes batches of some of another batch's rows, without copying any values. Each is valid until the next is made. */
public final class BatchSelector {
    private VectorBuffer[] buffers = {};
    private VectorBuffer[] rowBuffers = {};

    public static VectorBuffer[] newBuffers(int count) {
        VectorBuffer[] buffers = new VectorBuffer[count];
        Arrays.setAll(buffers, index -> new VectorBuffer());
        return buffers;
    }

    /** For ascending rows without repeats, of which all make the batch itself. */
    public Batch filter(Batch batch, int[] rows, int count) {
        return count == batch.size() ? batch : select(batch, rows, count);
    }

    /** The listed rows, in any order and with repeats. The list must stay unchanged while the result is in use. */
    public Batch select(Batch batch, int[] rows, int count) {
        int width = batch.width();
        if (buffers.length < width) {
            buffers = newBuffers(width);
            rowBuffers = newBuffers(width);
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
}
