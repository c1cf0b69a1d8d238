package dev.millrace.executor.operator;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.VectorBuffer;

/** Passes the rows that satisfy a condition, and the columns that are still needed. */
public final class FilterOperator implements Operator {
    private final Condition condition;
    private final int[] outputs;
    private final Operator next;
    private final BatchSelector selector;
    private final VectorBuffer selected;

    private final VectorBuffer part;
    private final int batchSize;

    /** It may be given larger batches than it passes on. */
    public FilterOperator(Condition condition, int[] outputs, int batchSize, Reservation scratch, Operator next) {
        this.selector = new BatchSelector(scratch);
        this.selected = new VectorBuffer(scratch);
        this.part = new VectorBuffer(scratch);
        this.batchSize = batchSize;
        this.condition = condition;
        this.outputs = outputs;
        this.next = next;
    }

    @Override
    public boolean push(Batch batch) {
        int[] rows = selected.codes(batch.size());
        int count = condition.select(batch, rows);
        if (count <= batchSize) {
            return count == 0 || next.push(selector.filter(batch.project(outputs), rows, count));
        }
        Batch projected = batch.project(outputs);
        int[] some = part.codes(batchSize);
        for (int from = 0; from < count; from += batchSize) {
            int length = Math.min(batchSize, count - from);
            System.arraycopy(rows, from, some, 0, length);
            if (!next.push(selector.select(projected, some, length))) {
                return false;
            }
        }
        return true;
    }
}
