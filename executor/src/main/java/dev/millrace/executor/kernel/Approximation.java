package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.QuotientVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.WideCodec;
import dev.millrace.executor.vector.WideVector;
import org.jspecify.annotations.Nullable;

/**
 * Exact numbers as doubles, which settle most comparisons and roundings without the digits being worked out.
 *
 * @param unit what one of the vector's own units is worth
 * @param slack how far a value may be off, beyond the relative {@link #ERROR}
 */
record Approximation(Vector numbers, double unit, double slack) {
    /** Well above what the few roundings of doubles here can add up to. */
    static final double ERROR = 1e-15;

    /** Null unless the vector has integers or decimals in a primitive form. */
    static @Nullable Approximation of(Vector numbers) {
        if (numbers instanceof LongVector longs && longs.codec().isExact()) {
            return new Approximation(numbers, Math.pow(10, -longs.codec().scale()), 0);
        }
        if (numbers instanceof WideVector wide && wide.codec() != WideCodec.UUID) {
            return new Approximation(numbers, Math.pow(10, -wide.codec().scale()), 0);
        }
        if (numbers instanceof QuotientVector quotients) {
            QuotientVector.Layout layout = quotients.layout();
            return new Approximation(
                    numbers, Math.pow(10, layout.shift() - layout.scale()), Math.pow(10, -layout.scale()));
        }
        return null;
    }

    /** Whether the slack is nothing beside the smallest value other than zero. */
    boolean hasOnlyRelativeError() {
        return !(numbers instanceof QuotientVector quotients)
                || slack < unit / quotients.layout().divisorMagnitude() * ERROR / 10;
    }

    /** All rows, as {@link LongCodec#DOUBLE} encodes them. The common forms have loops of their own. */
    void encode(int count, long[] into) {
        if (numbers instanceof LongVector longs) {
            for (int row = 0; row < count; row++) {
                into[row] = LongCodec.fromDouble((double) longs.values()[row] * unit);
            }
        } else if (numbers instanceof WideVector wide) {
            for (int row = 0; row < count; row++) {
                into[row] = LongCodec.fromDouble(WideCodec.approximate(wide.highs()[row], wide.lows()[row]) * unit);
            }
        } else {
            for (int row = 0; row < count; row++) {
                into[row] = LongCodec.fromDouble(at(row));
            }
        }
    }

    double at(int row) {
        if (numbers instanceof WideVector wide) {
            return WideCodec.approximate(wide.highs()[row], wide.lows()[row]) * unit;
        }
        if (numbers instanceof QuotientVector quotients) {
            return (double) quotients.dividends()[row] / (double) quotients.divisors()[row] * unit;
        }
        return (double) ((LongVector) numbers).values()[row] * unit;
    }
}
