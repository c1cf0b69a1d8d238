package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LikeMatcher;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.kernel.TextMatcher;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Text;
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

    /** @param column the position of the value if it is a column, else -1 */
    static Condition like(Evaluator value, int column, LikeMatcher matcher, boolean wanted, CancelToken token) {
        TextMatcher inPlace = column < 0 ? null : matcher.forText().orElse(null);
        return (batch, rows) -> {
            Text text = inPlace == null ? null : batch.column(column).text();
            if (inPlace != null && text != null) {
                return inPlace.select(text, batch.column(column).rowsOfSource(), batch.size(), wanted, rows);
            }
            Vector vector = value.evaluate(batch);
            int kept = 0;
            for (int row = 0; row < batch.size(); row++) {
                token.checkAt(row);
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
