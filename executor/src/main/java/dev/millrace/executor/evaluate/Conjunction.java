package dev.millrace.executor.evaluate;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * AND. Each term sees only the rows that passed those before it. Terms that cannot fail go first, ordered by how
 * cheaply they have been removing rows; the others keep their written order, in which one may guard the next. While many
 * rows are left, neighbouring terms run as one generated loop.
 */
public final class Conjunction implements Condition {
    /** One batch in so many is tested term by term, to see how many rows each removes. */
    private static final int BATCHES_BETWEEN_MEASURING = 32;

    private static final int FIRST_MEASURED_BATCHES = 2;

    /** An optional term that passes more than this share of its rows costs more than it saves. */
    private static final double USELESS_SHARE = 0.8;

    private static final int ROWS_TO_JUDGE = 8192;

    /** Below this share of rows, listing them and testing only those is faster than testing all. */
    private static final double DENSE_SHARE = 0.3;

    private final List<Observed> terms = new ArrayList<>();
    private final EvaluationContext context;
    private final FusedLoop loop;
    private int batches;

    /** The first term that has not seen the current batch. */
    private int next;

    /**
     * One conjunct.
     *
     * @param cost per row, relative to a comparison of numbers
     * @param optional whether the result is right without it, as for a dynamic filter
     */
    public record Term(Condition condition, double cost, boolean mayFail, boolean optional) {}

    private static final class Observed {
        final Term term;

        double tested;
        double passed;

        Observed(Term term) {
            this.term = term;
        }

        double share() {
            return (passed + 1) / (tested + 2);
        }

        double rank() {
            return term.mayFail() ? Double.MAX_VALUE : term.cost() / (1.001 - share());
        }
    }

    public Conjunction(List<Term> terms, LoopCache loops, EvaluationContext context) {
        this.context = context;
        terms.forEach(term -> this.terms.add(new Observed(term)));
        this.terms.sort(Comparator.comparingDouble(Observed::rank));
        this.loop = loops.newLoop();
    }

    @Override
    public int select(Batch batch, int[] rows) {
        // The first batch is not measured, so that a test with one batch sees terms run together.
        boolean measuring =
                batches > 0 && (batches <= FIRST_MEASURED_BATCHES || batches % BATCHES_BETWEEN_MEASURING == 0);
        batches++;
        int count = terms.isEmpty() ? LongLoops.selectAll(batch.size(), rows) : batch.size();
        for (next = 0; next < terms.size() && count > 0; ) {
            count = count == batch.size() ? advance(batch, rows, measuring) : narrow(batch, rows, count, measuring);
        }
        if (measuring) {
            terms.removeIf(
                    term -> term.term.optional() && term.tested >= ROWS_TO_JUDGE && term.share() > USELESS_SHARE);
            terms.sort(Comparator.comparingDouble(Observed::rank));
        }
        return count;
    }

    private int narrow(Batch batch, int[] rows, int count, boolean measuring) {
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            int[] passed = temporaries.rows(count);
            int kept = advance(temporaries.selector().select(batch, rows, count), passed, measuring);
            for (int index = 0; kept < count && index < kept; index++) {
                rows[index] = rows[passed[index]];
            }
            return kept;
        }
    }

    /** Applies the next term, and unless it is being measured, those after it that can share its loop. */
    private int advance(Batch batch, int[] rows, boolean measuring) {
        int first = next;
        Observed observed = terms.get(first);
        int kept = loop.start(batch.size())
                ? fused(batch, rows, measuring ? first + 1 : terms.size())
                : FusedLoop.DECLINED;
        if (kept == FusedLoop.DECLINED) {
            kept = observed.term.condition().select(batch, rows);
            next = first + 1;
        }
        if (next == first + 1) {
            observed.tested += batch.size();
            observed.passed += kept;
        }
        return kept;
    }

    private int fused(Batch batch, int[] rows, int end) {
        int first = next;
        double share = 1;
        for (; next < end && share >= DENSE_SHARE; next++) {
            Observed observed = terms.get(next);
            int tests = loop.testCount();
            if (!(observed.term.condition() instanceof FusableCondition fusable && fusable.addTo(loop, batch))) {
                break;
            }
            share *= loop.testCount() > tests ? observed.share() : 1;
        }
        return next == first ? FusedLoop.DECLINED : loop.select(rows, share);
    }
}
