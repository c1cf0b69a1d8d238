package dev.millrace.executor.kernel;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Applies a function with a VARCHAR result to each row.
 *
 * @param seesNulls whether it is called for a row with a NULL argument, which otherwise gives NULL
 */
record TextKernel(TextKernel.ToText function, boolean seesNulls, CancelToken token) implements Kernel {
    /** One row's result. */
    interface ToText {
        @Nullable
        String apply(TextRow row);
    }

    static KernelForm.Factory toText(ToText function) {
        return site -> site.resultKind() == TypeKind.VARCHAR ? new TextKernel(function, false, site.token()) : null;
    }

    static KernelForm.Factory toTextDespiteNulls(ToText function) {
        return site -> site.resultKind() == TypeKind.VARCHAR ? new TextKernel(function, true, site.token()) : null;
    }

    /** For a function with an integer result, or with 1 and 0 for a BOOLEAN. */
    static KernelForm.Factory toNumber(ToLongFunction<TextRow> function) {
        return site -> {
            LongCodec codec = site.resultKind() == TypeKind.BOOLEAN ? LongCodec.BOOLEAN : LongCodec.INTEGER;
            return (arguments, count, buffer) ->
                    numbers(function, codec, site.token(), new TextRow(arguments), count, buffer);
        };
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        TextRow cursor = new TextRow(arguments);
        @Nullable Object[] result = buffer.objects(count);
        long bytes = 0;
        try {
            for (int row = 0; row < count; row++) {
                token.checkAt(row);
                if (cursor.moveTo(row) || seesNulls) {
                    result[row] = function.apply(cursor);
                    bytes += ObjectVector.sizeOf(result[row]);
                    buffer.holdValues(bytes);
                }
            }
        } catch (TextRow.Declined leftToH2) {
            return null;
        }
        return new ObjectVector(result);
    }

    private static @Nullable Vector numbers(
            ToLongFunction<TextRow> function,
            LongCodec codec,
            CancelToken token,
            TextRow cursor,
            int count,
            VectorBuffer buffer) {
        long[] result = buffer.longs(count);
        boolean[] nulls = buffer.nulls(count);
        boolean anyNull = false;
        try {
            for (int row = 0; row < count; row++) {
                token.checkAt(row);
                nulls[row] = !cursor.moveTo(row);
                anyNull |= nulls[row];
                result[row] = nulls[row] ? 0 : function.applyAsLong(cursor);
            }
        } catch (TextRow.Declined leftToH2) {
            return null;
        }
        return LongLoops.bounded(codec, result, anyNull ? nulls : null, count);
    }
}
