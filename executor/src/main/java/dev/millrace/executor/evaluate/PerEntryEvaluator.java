package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Computes a whole expression over one column once per dictionary entry, by whatever means its calls have. */
final class PerEntryEvaluator implements Evaluator {
    private final int[] column;
    private final Evaluator evaluator;
    private final Memo memo;

    /** @param evaluator over batches that have only this column */
    PerEntryEvaluator(int column, Evaluator evaluator, EvaluationContext context) {
        this.column = new int[] {column};
        this.evaluator = evaluator;
        this.memo = new Memo(context);
    }

    @Override
    public Vector evaluate(Batch batch) {
        Vector result = null;
        if (batch.vector(column[0]) instanceof DictionaryVector entries) {
            result = memo.evaluate(new Vector[] {entries}, batch.size(), (rows, count) -> {
                @Nullable Object[] values = new Object[count];
                Arrays.setAll(values, index -> entries.get(rows[index]));
                return evaluator.evaluate(Batch.of(count, new ObjectVector(values, true)));
            });
        }
        return result != null ? result : evaluator.evaluate(batch.project(column));
    }
}
