package dev.millrace.executor.operator;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.VectorBuffer;

/** Passes the rows that satisfy a condition, and the columns that are still needed. */
public final class FilterOperator implements Operator {
    private final Condition condition;
    private final int[] outputs;
    private final Operator next;
    private final BatchSelector selector = new BatchSelector();
    private final VectorBuffer selected = new VectorBuffer();

    public FilterOperator(Condition condition, int[] outputs, Operator next) {
        this.condition = condition;
        this.outputs = outputs;
        this.next = next;
    }

    @Override
    public boolean push(Batch batch) {
        int[] rows = selected.codes(batch.size());
        int count = condition.select(batch, rows);
        return count == 0 || next.push(selector.filter(batch.project(outputs), rows, count));
    }
}
