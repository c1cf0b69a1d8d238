package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** The truncating quotient, or the remainder, of integers. */
final class IntegerDivision implements Kernel {
    private final boolean remainder;
    private final long smallest;

    private IntegerDivision(boolean remainder, TypeKind resultKind) {
        this.remainder = remainder;
        this.smallest = ~resultKind.largestInteger();
    }

    static @Nullable Kernel of(CallSite site) {
        return site.resultKind().isInteger() && ExactArithmetic.hasExactOperands(site.call())
                ? new IntegerDivision(site.call().is(Operation.MODULO), site.resultKind())
                : null;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector left) || !(arguments[1] instanceof LongVector right)) {
            return null;
        }
        boolean[] nulls = buffer.eitherNull(left.nulls(), right.nulls(), count);
        long[] dividends = left.values();
        long[] divisors = right.values();
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            if (nulls == null || !nulls[row]) {
                if (divisors[row] == 0 || (divisors[row] == -1 && dividends[row] == smallest)) {
                    return null;
                }
                result[row] = remainder ? dividends[row] % divisors[row] : dividends[row] / divisors[row];
            }
        }
        return LongLoops.bounded(LongCodec.INTEGER, result, nulls, count);
    }
}
