package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LikeMatcher;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.kernel.Nulls;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import java.util.function.IntPredicate;

/** The conditions that keep no state. */
final class SimpleConditions {
    private SimpleConditions() {}

    static Condition hasTruthValue(Evaluator value, boolean wanted) {
        return (batch, rows) -> {
            Vector vector = value.evaluate(batch);
            if (vector instanceof LongVector bits) {
                return LongLoops.dropNulls(
                        bits.nulls(), rows, LongLoops.selectRange(bits.values(), batch.size(), 1, 1, wanted, rows));
            }
            return where(batch, rows, row -> Boolean.valueOf(wanted).equals(vector.get(row)));
        };
    }

    static Condition isNull(Evaluator value, boolean wanted) {
        return (batch, rows) -> Nulls.select(value.evaluate(batch), batch.size(), wanted, rows);
    }

    static Condition like(Evaluator value, LikeMatcher matcher, boolean wanted, CancelToken token) {
        return (batch, rows) -> matcher.select(value.evaluate(batch), batch.size(), wanted, rows, token);
    }

    private static int where(Batch batch, int[] rows, IntPredicate test) {
        int kept = 0;
        for (int row = 0; row < batch.size(); row++) {
            rows[kept] = row;
            kept += test.test(row) ? 1 : 0;
        }
        return kept;
    }
}
