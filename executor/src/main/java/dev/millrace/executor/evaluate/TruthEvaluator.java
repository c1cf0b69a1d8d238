package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A predicate as a value: TRUE where it holds, FALSE where its negation does, and NULL for the rest. */
final class TruthEvaluator implements Evaluator {
    private final Condition holds;
    private final @Nullable Condition fails;
    private final EvaluationContext context;
    private final VectorBuffer buffer;

    /** @param fails null if the predicate is never NULL */
    TruthEvaluator(Condition holds, @Nullable Condition fails, EvaluationContext context) {
        this.context = context;
        this.buffer = context.newBuffer();
        this.holds = holds;
        this.fails = fails;
    }

    @Override
    public Vector evaluate(Batch batch) {
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            return evaluate(batch, temporaries);
        }
    }

    private Vector evaluate(Batch batch, EvaluationContext.Temporaries temporaries) {
        int size = batch.size();
        long[] values = buffer.longs(size);
        int[] rows = temporaries.rows(size);
        int count = holds.select(batch, rows);
        Arrays.fill(values, 0, size, 0);
        for (int index = 0; index < count; index++) {
            values[rows[index]] = 1;
        }
        if (fails == null || count == size) {
            return LongVector.booleans(values, null);
        }
        int[] others = temporaries.rows(size);
        int otherCount = LongLoops.selectOthers(rows, count, size, others);
        int failed = fails.select(temporaries.selector().filter(batch, others, otherCount), rows);
        if (failed == otherCount) {
            return LongVector.booleans(values, null);
        }
        boolean[] nulls = buffer.nulls(size);
        for (int row = 0; row < size; row++) {
            nulls[row] = values[row] == 0;
        }
        for (int index = 0; index < failed; index++) {
            nulls[others[rows[index]]] = false;
        }
        return LongVector.booleans(values, nulls);
    }
}
