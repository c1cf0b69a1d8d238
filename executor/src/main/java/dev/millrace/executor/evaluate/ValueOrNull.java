package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.executor.vector.WideVector;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Symbol;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A CASE of one branch and otherwise NULL, as reports write it to pivot a column. It masks the column and copies nothing. */
final class ValueOrNull implements Evaluator {
    private final Condition when;
    private final Evaluator column;

    private final VectorBuffer buffer;
    private final VectorBuffer masked;

    ValueOrNull(Condition when, Evaluator column, EvaluationContext context) {
        this.buffer = context.newBuffer();
        this.masked = context.newBuffer();
        this.when = when;
        this.column = column;
    }

    static boolean appliesTo(Call call) {
        return call.is(Operation.CASE)
                && call.arguments().size() == 3
                && call.argument(1) instanceof Symbol
                && call.argument(2) instanceof Literal otherwise
                && otherwise.value() == null;
    }

    @Override
    public Vector evaluate(Batch batch) {
        int[] rows = buffer.codes(batch.size());
        int count = when.select(batch, rows);
        Vector vector = column.evaluate(batch);
        if (vector instanceof DictionaryVector coded) {
            int[] codes = masked.codes(batch.size());
            Arrays.fill(codes, 0, batch.size(), 0);
            for (int index = 0; index < count; index++) {
                codes[rows[index]] = coded.codes()[rows[index]];
            }
            return new DictionaryVector(coded.dictionary(), codes);
        }
        if (vector instanceof WideVector wide) {
            return new WideVector(wide.codec(), wide.highs(), wide.lows(), nulls(wide, rows, count, batch.size()));
        }
        if (!(vector instanceof LongVector values)) {
            @Nullable Object[] kept = buffer.objects(batch.size());
            for (int index = 0; index < count; index++) {
                kept[rows[index]] = vector.get(rows[index]);
            }
            Vector objects = new ObjectVector(kept);
            masked.holdValues(objects, batch.size());
            return objects;
        }
        boolean[] nulls = nulls(values, rows, count, batch.size());
        return new LongVector(values.codec(), values.values(), nulls, values.scales(), values.min(), values.max());
    }

    private boolean[] nulls(Vector values, int[] rows, int count, int size) {
        boolean[] nulls = masked.nulls(size);
        Arrays.fill(nulls, 0, size, true);
        for (int index = 0; index < count; index++) {
            nulls[rows[index]] = values.isNull(rows[index]);
        }
        return nulls;
    }
}
