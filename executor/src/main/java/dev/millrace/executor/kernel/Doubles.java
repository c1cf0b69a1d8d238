package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.StandInVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Reads numbers as the doubles that H2 converts them to, and encodes doubles again. */
final class Doubles {
    /** Up to here a long is a double, and so a quotient by a power of ten is rounded only once. */
    private static final double EXACT_LIMIT = 0x1p52;

    private Doubles() {}

    /** Null if {@link #read} does not apply to the vector. */
    static @Nullable LongVector readable(Vector numbers) {
        return StandInVector.unwrap(numbers) instanceof LongVector longs
                        && (!longs.codec().isDecimal() || longs.magnitude() < EXACT_LIMIT)
                ? longs
                : null;
    }

    /** Fills the array from a position on, and returns it. */
    static double[] read(LongVector numbers, int count, double[] into, int start) {
        long[] values = numbers.values();
        if (numbers.codec() == LongCodec.DOUBLE) {
            for (int row = 0; row < count; row++) {
                into[start + row] = LongCodec.toDouble(values[row]);
            }
            return into;
        }
        for (int row = 0; row < count; row++) {
            into[start + row] = (double) values[row];
        }
        double divisor = (double) LongCodec.powerOfTen(numbers.codec().scale());
        for (int row = 0; divisor > 1 && row < count; row++) {
            into[start + row] /= divisor;
        }
        return into;
    }

    /** @param real whether they are first rounded to floats */
    static Vector encode(double[] values, boolean real, boolean @Nullable [] nulls, int count, VectorBuffer buffer) {
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            result[row] = LongCodec.fromDouble(real ? (float) values[row] : values[row]);
        }
        return new LongVector(LongCodec.DOUBLE, result, nulls, null, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** A cast. An integer or a decimal may be rounded twice on its way to a REAL, unless it is small. */
    static @Nullable Kernel cast(CallSite site) {
        boolean real = site.resultKind() == TypeKind.REAL;
        TypeKind from = site.kind(0);
        if (!site.readsAsDoubles() || (real && from != TypeKind.DOUBLE && from.compareTo(TypeKind.INTEGER) > 0)) {
            return null;
        }
        return (arguments, count, buffer) -> {
            LongVector numbers = readable(arguments[0]);
            return numbers == null
                    ? null
                    : encode(read(numbers, count, buffer.doubles(count), 0), real, numbers.nulls(), count, buffer);
        };
    }
}
