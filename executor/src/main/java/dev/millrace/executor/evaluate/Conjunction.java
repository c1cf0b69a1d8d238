package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * AND. Each term sees only the rows that passed those before it. Terms that cannot fail go first, ordered by how
 * cheaply they have been removing rows; the others keep their written order, in which one may guard the next.
 */
public final class Conjunction implements Condition {
    private static final int BATCHES_BETWEEN_REORDERING = 16;
    /** An optional term that passes more than this share of its rows costs more than it saves. */
    private static final double USELESS_SHARE = 0.8;

    private static final int ROWS_TO_JUDGE = 8192;

    private final List<Observed> terms = new ArrayList<>();
    private final VectorBuffer passedRows = new VectorBuffer();
    private int batches;

    /**
     * One conjunct.
     *
     * @param cost per row, relative to a comparison of numbers
     * @param optional whether the result is right without it, as for a dynamic filter
     */
    public record Term(Condition condition, double cost, boolean mayFail, boolean optional) {}

    private static final class Observed {
        final Term term;
        final BatchSelector selector = new BatchSelector();
        double tested;
        double passed;

        Observed(Term term) {
            this.term = term;
        }

        double rank() {
            return term.mayFail() ? Double.MAX_VALUE : term.cost() / (1.001 - (passed + 1) / (tested + 2));
        }
    }

    public Conjunction(List<Term> terms) {
        terms.forEach(term -> this.terms.add(new Observed(term)));
    }

    @Override
    public int select(Batch batch, int[] rows) {
        if (batches++ % BATCHES_BETWEEN_REORDERING == 0) {
            terms.removeIf(term ->
                    term.term.optional() && term.tested > ROWS_TO_JUDGE && term.passed > USELESS_SHARE * term.tested);
            terms.sort(Comparator.comparingDouble(Observed::rank));
        }
        int count = batch.size();
        for (int index = 0; index < terms.size() && count > 0; index++) {
            Observed next = terms.get(index);
            next.tested += count;
            count = count == batch.size()
                    ? next.term.condition().select(batch, rows)
                    : narrow(next, batch, rows, count);
            next.passed += count;
        }
        return terms.isEmpty() ? LongLoops.selectAll(count, rows) : count;
    }

    private int narrow(Observed next, Batch batch, int[] rows, int count) {
        int[] passed = passedRows.codes(count);
        int kept = next.term.condition().select(next.selector.select(batch, rows, count), passed);
        for (int index = 0; kept < count && index < kept; index++) {
            rows[index] = rows[passed[index]];
        }
        return kept;
    }
}
