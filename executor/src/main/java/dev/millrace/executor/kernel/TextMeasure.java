package dev.millrace.executor.kernel;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Applies a function from text to a value that a long encodes, such as a length or a truth value. A NULL argument gives NULL. */
record TextMeasure(ToLongFunction<TextRow> function, LongCodec codec, TextRow arguments, CancelToken token)
        implements Kernel {
    /** What a function returns for NULL. */
    static final long NULL = Long.MIN_VALUE;

    static KernelForm.Factory of(ToLongFunction<TextRow> function) {
        return site -> {
            LongCodec codec = LongCodec.of(site.call().type());
            return codec == null ? null : new TextMeasure(function, codec, new TextRow(site), site.token());
        };
    }

    @Override
    public @Nullable Vector apply(Vector[] vectors, int count, VectorBuffer buffer) {
        boolean[] given = arguments.read(vectors, count, buffer);
        long[] result = buffer.longs(count);
        boolean[] nulls = buffer.nulls(count);
        boolean anyNull = false;
        try {
            for (int row = 0; row < count; row++) {
                token.checkAt(row);
                arguments.moveTo(row);
                result[row] = given != null && given[row] ? NULL : function.applyAsLong(arguments);
                nulls[row] = result[row] == NULL;
                anyNull |= nulls[row];
            }
        } catch (Declined leftToH2) {
            return null;
        }
        return LongLoops.bounded(codec, result, anyNull ? nulls : null, count);
    }
}
