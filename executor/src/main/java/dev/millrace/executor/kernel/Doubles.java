package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Reads numbers of any long codec as the doubles that H2 converts them to. */
final class Doubles {
    /** Up to here a long is a double, and so a quotient by a power of ten is rounded only once. */
    private static final double EXACT_LIMIT = 0x1p52;

    private Doubles() {}

    /** Null if {@link #value} does not apply to the vector. */
    static @Nullable LongVector readable(Vector numbers) {
        return numbers instanceof LongVector longs && (!longs.codec().isDecimal() || longs.magnitude() < EXACT_LIMIT)
                ? longs
                : null;
    }

    static double value(LongVector numbers, int row) {
        long encoded = numbers.values()[row];
        LongCodec codec = numbers.codec();
        if (codec == LongCodec.DOUBLE) {
            return LongCodec.toDouble(encoded);
        }
        return codec.scale() == 0 ? (double) encoded : (double) encoded / (double) LongCodec.powerOfTen(codec.scale());
    }
}
