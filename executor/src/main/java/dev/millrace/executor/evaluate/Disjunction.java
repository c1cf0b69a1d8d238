package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import java.util.List;

/** OR. Each term sees only the rows that none before it has accepted. */
final class Disjunction implements Condition {
    private final List<Condition> terms;
    private final EvaluationContext context;

    Disjunction(List<Condition> terms, EvaluationContext context) {
        this.context = context;
        this.terms = terms;
    }

    @Override
    public int select(Batch batch, int[] rows) {
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            return select(batch, rows, temporaries);
        }
    }

    private int select(Batch batch, int[] rows, EvaluationContext.Temporaries temporaries) {
        BatchSelector selector = temporaries.selector();
        int[] remaining = temporaries.rows(batch.size());
        int[] others = temporaries.rows(batch.size());
        int open = LongLoops.selectAll(batch.size(), remaining);
        for (int index = 0; index < terms.size() && open > 0; index++) {
            int accepted = terms.get(index).select(selector.filter(batch, remaining, open), rows);
            if (accepted > 0) {
                open = LongLoops.selectOthers(rows, accepted, open, others);
                for (int row = 0; row < open; row++) {
                    remaining[row] = remaining[others[row]];
                }
            }
        }
        return LongLoops.selectOthers(remaining, open, batch.size(), rows);
    }
}
