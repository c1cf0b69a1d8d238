package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Compares two values of each row. */
final class ComparisonCondition implements Condition {
    private final Operation comparison;
    private final boolean nullSafe;
    private final Evaluator left;
    private final Evaluator right;
    private final Comparator<Object> order;
    private final VectorBuffer buffer = new VectorBuffer();

    /** @param distinct whether a NOT_DISTINCT is negated */
    ComparisonCondition(
            Operation operation, boolean distinct, Evaluator left, Evaluator right, Comparator<Object> order) {
        this.nullSafe = operation == Operation.NOT_DISTINCT;
        this.comparison = nullSafe ? (distinct ? Operation.NOT_EQUAL : Operation.EQUAL) : operation;
        this.left = left;
        this.right = right;
        this.order = order;
    }

    @Override
    public int select(Batch batch, int[] rows) {
        Vector first = left.evaluate(batch);
        Vector second = right.evaluate(batch);
        int count = batch.size();
        if (first instanceof LongVector firstLongs
                && second instanceof LongVector secondLongs
                && !(nullSafe && (first.mayHaveNulls() || second.mayHaveNulls()))) {
            LongCodec codec =
                    firstLongs.codec().scale() > secondLongs.codec().scale() ? firstLongs.codec() : secondLongs.codec();
            // At most one of the two changes, so they can share the buffer.
            LongVector alignedFirst = firstLongs.rescaled(codec, count, buffer);
            LongVector alignedSecond = secondLongs.rescaled(codec, count, buffer);
            if (alignedFirst != null && alignedSecond != null) {
                int kept = LongLoops.selectCompared(
                        comparison, alignedFirst.values(), alignedSecond.values(), count, rows);
                return LongLoops.dropNulls(
                        secondLongs.nulls(), rows, LongLoops.dropNulls(firstLongs.nulls(), rows, kept));
            }
        }
        int kept = 0;
        for (int row = 0; row < count; row++) {
            rows[kept] = row;
            kept += holds(first.get(row), second.get(row)) ? 1 : 0;
        }
        return kept;
    }

    private boolean holds(@Nullable Object first, @Nullable Object second) {
        if (first == null || second == null) {
            return nullSafe && comparison.holdsFor(first == null && second == null ? 0 : 1);
        }
        return comparison.holdsFor(order.compare(first, second));
    }
}
