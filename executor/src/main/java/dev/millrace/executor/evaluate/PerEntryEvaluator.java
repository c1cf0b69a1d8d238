package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;

/** Computes a whole expression over one column once per dictionary entry, by whatever means its calls have. */
final class PerEntryEvaluator implements Evaluator {
    private final int[] column;
    private final Evaluator evaluator;
    private final Memo memo;
    private final Entries entries;
    private final EvaluationContext context;
    private final VectorBuffer results;

    /** @param evaluator of the call, over batches that have only this column */
    PerEntryEvaluator(int column, Call call, Evaluator evaluator, EvaluationContext context) {
        this.column = new int[] {column};
        this.evaluator = evaluator;
        this.context = context;
        this.memo = new Memo(call, context);
        this.entries = new Entries(context);
        this.results = context.newBuffer();
    }

    @Override
    public Vector evaluate(Batch batch) {
        Vector result = batch.vector(column[0]) instanceof DictionaryVector coded
                ? memo.evaluate(new Vector[] {coded}, batch.size(), (rows, count) -> compute(coded, rows, count))
                : null;
        return result != null ? result : evaluator.evaluate(batch.project(column));
    }

    private Vector compute(DictionaryVector coded, int[] rows, int count) {
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            int[] codes = temporaries.rows(count);
            for (int index = 0; index < count; index++) {
                codes[index] = coded.codes()[rows[index]];
            }
            int[] all = temporaries.rows(count);
            LongLoops.selectAll(count, all);
            VectorMerger merger = new VectorMerger(results, temporaries.buffer());
            entries.read(coded.dictionary(), codes, count, (some, places) -> {
                // The next part reuses the buffers behind the values and the places.
                int[] targets = temporaries.rows(some.size());
                System.arraycopy(places, 0, targets, 0, some.size());
                VectorBuffer own = some.size() == count ? results : temporaries.buffer();
                merger.add(evaluator.evaluate(some).materialized().gather(all, some.size(), own), targets, some.size());
            });
            return merger.merge(count);
        }
    }
}
