package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.List;

/** OR. Each term sees only the rows that none before it has accepted. */
final class Disjunction implements Condition {
    private final List<Condition> terms;
    private final BatchSelector selector = new BatchSelector();
    private final VectorBuffer remainingRows = new VectorBuffer();
    private final VectorBuffer otherRows = new VectorBuffer();

    Disjunction(List<Condition> terms) {
        this.terms = terms;
    }

    @Override
    public int select(Batch batch, int[] rows) {
        int[] remaining = remainingRows.codes(batch.size());
        int[] others = otherRows.codes(batch.size());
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
