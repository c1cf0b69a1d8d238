package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.QuotientVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The quotient of decimals, rounded half down at the scale that H2 declares. */
record DecimalDivision(int scale) implements Kernel {
    /** With more digits, reading a batch of quotients would delay a cancellation. */
    private static final int LARGEST_SCALE = 200;

    static @Nullable Kernel of(CallSite site) {
        return appliesTo(site) ? new DecimalDivision(site.call().type().scale()) : null;
    }

    /** A parameter's value may give the quotient another scale than its type has. */
    static boolean appliesTo(CallSite site) {
        return site.resultKind() == TypeKind.NUMERIC
                && !site.hasParameter()
                && site.call().type().scale() <= LARGEST_SCALE;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector left)
                || !(arguments[1] instanceof LongVector right)
                || Math.max(left.magnitude(), right.magnitude()) >= LongCodec.SAFE_MAGNITUDE) {
            return null;
        }
        boolean[] nulls = buffer.eitherNull(left.nulls(), right.nulls(), count);
        for (int row = 0; row < count; row++) {
            if (right.values()[row] == 0 && (nulls == null || !nulls[row])) {
                return null;
            }
        }
        int shift = scale + right.codec().scale() - left.codec().scale();
        if (shift < 0) {
            return null;
        }
        QuotientVector quotients = new QuotientVector(
                left.values(),
                right.values(),
                nulls,
                new QuotientVector.Layout(shift, scale, left.magnitude(), right.magnitude()));
        LongCodec codec = LongCodec.decimal(scale);
        Vector longs =
                codec == null ? null : RoundingKernel.divide(quotients, codec, RoundingMode.HALF_DOWN, count, buffer);
        return longs != null ? longs : quotients;
    }
}
