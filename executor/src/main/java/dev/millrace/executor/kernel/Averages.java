package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.SqlType;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** What AVG gives for exact sums and their counts, where a long holds it. */
public record Averages(SqlType type) implements Kernel {
    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        LongCodec codec = LongCodec.of(type);
        if (codec == null
                || !(arguments[0] instanceof LongVector sums)
                || !(arguments[1] instanceof LongVector counts)) {
            return null;
        }
        int shift = codec.scale() - sums.codec().scale();
        if (shift < 0 || !sums.codec().isExact() || counts.codec().scale() != 0) {
            return null;
        }
        long factor = LongCodec.powerOfTen(shift);
        long limit = (long) LongCodec.SAFE_MAGNITUDE / factor;
        boolean[] nulls = buffer.eitherNull(sums.nulls(), counts.nulls(), count);
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            if (nulls != null && nulls[row]) {
                continue;
            }
            long sum = sums.values()[row];
            long rows = counts.values()[row];
            if (rows <= 0 || rows >= limit || sum / rows >= limit || sum / rows <= -limit) {
                return null;
            }
            result[row] = codec == LongCodec.DOUBLE
                    ? LongCodec.fromDouble((double) sum / (double) rows)
                    : sum / rows * factor + RoundingKernel.divide(sum % rows * factor, rows, RoundingMode.HALF_DOWN);
        }
        return LongLoops.bounded(codec, result, nulls, count);
    }
}
