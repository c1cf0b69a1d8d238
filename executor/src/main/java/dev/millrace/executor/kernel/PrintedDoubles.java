package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StandInVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.executor.vector.WideCodec;
import dev.millrace.executor.vector.WideVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Turns doubles into the decimals that H2 takes them for in sums and in DECFLOAT arithmetic: the digits that they print as. */
public final class PrintedDoubles {
    private static final long DECIMAL_BYTES = 48;
    /** Those of amounts, and of coordinates. */
    private static final int[] SHORT_SCALES = {4, 8};
    /** Any decimal of up to 15 digits is what its nearest double prints as. */
    private static final double SHORT_LIMIT = 1e15;

    private static final WideCodec WIDE = requireNonNull(WideCodec.decimal(ShortestDecimal.MAX_SCALE));

    private final VectorBuffer buffer;
    private final CancelToken token;
    private final ShortestDecimal shortest = new ShortestDecimal();

    public PrintedDoubles(Reservation memory, CancelToken token) {
        this.buffer = new VectorBuffer(memory);
        this.token = token;
    }

    /**
     * For DOUBLE and DECFLOAT values. NaN and the infinities stay as they are.
     *
     * @param outliers if given, gets each double that two longs cannot hold, with its row, which is then 0 in the result
     */
    public Vector toDecimals(Vector values, int count, @Nullable ObjIntConsumer<Object> outliers) {
        if (values instanceof StandInVector decfloats) {
            return decfloats.numbers();
        }
        Vector quick = values instanceof LongVector doubles ? encoded(doubles, count, outliers) : null;
        if (quick != null) {
            return quick;
        }
        buffer.holdValues(DECIMAL_BYTES * count);
        @Nullable Object[] decimals = buffer.objects(count);
        for (int row = 0; row < count; row++) {
            token.checkAt(row);
            Object value = values.get(row);
            decimals[row] = value instanceof Double number ? summand(number) : value;
        }
        return new ObjectVector(decimals);
    }

    /** In one long each if that is enough, and else in two; null if one is too small or too large for that. */
    @Nullable
    Vector encoded(LongVector doubles, int count, @Nullable ObjIntConsumer<Object> outliers) {
        for (int scale : SHORT_SCALES) {
            Vector decimals = shortDecimals(doubles, scale, count);
            if (decimals != null) {
                return decimals;
            }
        }
        return wideDecimals(doubles, count, outliers);
    }

    private static Object summand(double value) {
        return Double.isFinite(value) ? BigDecimal.valueOf(value) : (Object) value;
    }

    /** Most doubles in tables were typed with a few decimals, and need no printing. */
    private @Nullable Vector shortDecimals(LongVector doubles, int scale, int count) {
        double factor = (double) LongCodec.powerOfTen(scale);
        long[] scaled = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            double value = doubles.isNull(row) ? 0 : LongCodec.toDouble(doubles.values()[row]);
            double units = Math.rint(value * factor);
            if (!(Math.abs(units) < SHORT_LIMIT && units / factor == value)) {
                return null;
            }
            scaled[row] = (long) units;
        }
        return LongLoops.bounded(requireNonNull(LongCodec.decimal(scale)), scaled, doubles.nulls(), count);
    }

    private @Nullable Vector wideDecimals(LongVector doubles, int count, @Nullable ObjIntConsumer<Object> outliers) {
        long[] highs = buffer.longs(count);
        long[] lows = buffer.lows(count);
        for (int row = 0; row < count; row++) {
            double value = doubles.isNull(row) ? 0 : LongCodec.toDouble(doubles.values()[row]);
            if (shortest.find(value)) {
                long factor = LongCodec.powerOfTen(WIDE.scale() - shortest.scale());
                highs[row] = Math.multiplyHigh(shortest.unscaled(), factor);
                lows[row] = shortest.unscaled() * factor;
                continue;
            }
            Object printed = summand(value);
            if (!(printed instanceof BigDecimal decimal
                    && decimal.scale() <= WIDE.scale()
                    && WIDE.encode(decimal.setScale(WIDE.scale(), RoundingMode.UNNECESSARY), highs, lows, row))) {
                if (outliers == null) {
                    return null;
                }
                outliers.accept(printed, row);
                highs[row] = 0;
                lows[row] = 0;
            }
        }
        token.check();
        return new WideVector(WIDE, highs, lows, doubles.nulls());
    }
}
