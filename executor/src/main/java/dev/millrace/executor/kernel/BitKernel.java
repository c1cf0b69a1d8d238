package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function of the bits of integers.
 *
 * @param bits the width of the result, to which it is cut
 * @param positional whether the second argument is the position of a bit, which must lie within that width
 */
record BitKernel(LongBinaryOperator function, int bits, boolean positional, LongCodec codec) implements Kernel {
    static KernelForm.Factory logic(LongBinaryOperator function) {
        return site -> site.resultKind().isInteger()
                ? new BitKernel(function, width(site.resultKind()), false, LongCodec.INTEGER)
                : null;
    }

    static KernelForm.Factory positional(LongBinaryOperator function) {
        return site -> {
            LongCodec codec = site.resultKind() == TypeKind.BOOLEAN ? LongCodec.BOOLEAN : LongCodec.INTEGER;
            return codec == LongCodec.BOOLEAN || site.resultKind() == site.kind(0)
                    ? new BitKernel(function, width(site.kind(0)), true, codec)
                    : null;
        };
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector left)
                || !(arguments[arguments.length - 1] instanceof LongVector right)
                || (positional && (right.min() < 0 || right.max() >= bits))) {
            return null;
        }
        long[] result = buffer.longs(count);
        int unused = Long.SIZE - bits;
        for (int row = 0; row < count; row++) {
            result[row] = (function.applyAsLong(left.values()[row], right.values()[row]) << unused) >> unused;
        }
        return LongLoops.bounded(codec, result, buffer.eitherNull(left.nulls(), right.nulls(), count), count);
    }

    private static int width(TypeKind integer) {
        return Long.bitCount(integer.largestInteger()) + 1;
    }
}
