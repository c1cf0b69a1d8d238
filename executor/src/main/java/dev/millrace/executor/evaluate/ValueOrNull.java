package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Symbol;
import java.util.Arrays;

/** A CASE of one branch and otherwise NULL, as reports write it to pivot a column. It masks the column and copies nothing. */
final class ValueOrNull implements Evaluator {
    private final Condition when;
    private final Evaluator column;
    private final Evaluator general;
    private final VectorBuffer buffer = new VectorBuffer();

    /** @param general evaluates the same CASE on any kind of vector */
    ValueOrNull(Condition when, Evaluator column, Evaluator general) {
        this.when = when;
        this.column = column;
        this.general = general;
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
        if (!(column.evaluate(batch) instanceof LongVector values)) {
            return general.evaluate(batch);
        }
        int[] rows = buffer.codes(batch.size());
        int count = when.select(batch, rows);
        boolean[] nulls = buffer.nulls(batch.size());
        Arrays.fill(nulls, 0, batch.size(), true);
        for (int index = 0; index < count; index++) {
            nulls[rows[index]] = values.isNull(rows[index]);
        }
        return new LongVector(values.codec(), values.values(), nulls, values.scales(), values.min(), values.max());
    }
}
