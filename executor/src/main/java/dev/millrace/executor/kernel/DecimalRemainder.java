package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * MOD of a decimal. H2 gives the remainder the divisor's type, so for an integer it is rounded.
 *
 * @param conversion to that type
 */
record DecimalRemainder(Kernel conversion) implements Kernel {
    static @Nullable Kernel of(CallSite site) {
        if (site.kind(0) != TypeKind.NUMERIC || site.hasParameter()) {
            return null;
        }
        Kernel conversion = site.resultKind().isInteger()
                ? RoundingKernel.of(site.call().type(), RoundingMode.HALF_UP)
                : ConversionKernel.IDENTITY;
        return conversion == null ? null : new DecimalRemainder(conversion);
    }

    /** Only if the divisor has no more decimals than the dividend does the remainder's scale not depend on its value. */
    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector left)
                || !(arguments[1] instanceof LongVector right)
                || left.scales() != null
                || left.codec().scale() < right.codec().scale()) {
            return null;
        }
        long factor = LongCodec.powerOfTen(left.codec().scale() - right.codec().scale());
        if (right.magnitude() * factor >= LongCodec.SAFE_MAGNITUDE) {
            return null;
        }
        boolean[] nulls = buffer.eitherNull(left.nulls(), right.nulls(), count);
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            if (nulls == null || !nulls[row]) {
                if (right.values()[row] == 0) {
                    return null;
                }
                result[row] = left.values()[row] % (right.values()[row] * factor);
            }
        }
        return conversion.apply(new Vector[] {LongLoops.bounded(left.codec(), result, nulls, count)}, count, buffer);
    }
}
