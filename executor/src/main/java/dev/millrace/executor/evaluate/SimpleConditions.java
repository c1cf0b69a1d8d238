package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LikeMatcher;
import dev.millrace.executor.kernel.LongLoops;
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
        return (batch, rows) -> {
            Vector vector = value.evaluate(batch);
            if (!vector.mayHaveNulls()) {
                return wanted ? 0 : LongLoops.selectAll(batch.size(), rows);
            }
            return where(batch, rows, row -> vector.isNull(row) == wanted);
        };
    }

    static Condition like(Evaluator value, LikeMatcher matcher, boolean wanted) {
        return (batch, rows) -> {
            Vector vector = value.evaluate(batch);
            int kept = 0;
            for (int row = 0; row < batch.size(); row++) {
                rows[kept] = row;
                kept += vector.get(row) instanceof String string && matcher.matches(string) == wanted ? 1 : 0;
            }
            return kept;
        };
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
