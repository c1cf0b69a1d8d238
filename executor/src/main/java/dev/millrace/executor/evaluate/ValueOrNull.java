package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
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

    ValueOrNull(Condition when, Evaluator column, VectorBuffer buffer) {
        this.buffer = buffer;
        this.when = when;
        this.column = column;
    }

    static boolean appliesTo(Call call) {
        return call.is(Operation.CASE)
                && call.arguments().size() == 3
                && call.argument(1) instanceof Symbol symbol
                && LongCodec.of(symbol.type()) != null
                && call.argument(2) instanceof Literal otherwise
                && otherwise.value() == null;
    }

    @Override
    public Vector evaluate(Batch batch) {
        int[] rows = buffer.codes(batch.size());
        int count = when.select(batch, rows);
        Vector vector = column.evaluate(batch);
        if (!(vector instanceof LongVector values)) {
            @Nullable Object[] kept = buffer.objects(batch.size());
            for (int index = 0; index < count; index++) {
                kept[rows[index]] = vector.get(rows[index]);
            }
            return new ObjectVector(kept);
        }
        boolean[] nulls = buffer.nulls(batch.size());
        Arrays.fill(nulls, 0, batch.size(), true);
        for (int index = 0; index < count; index++) {
            nulls[rows[index]] = values.isNull(rows[index]);
        }
        return new LongVector(values.codec(), values.values(), nulls, values.scales(), values.min(), values.max());
    }
}
