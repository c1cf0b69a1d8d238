package dev.millrace.executor.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Turns DOUBLE and DECFLOAT values into the decimals that H2 sums: for a double, the digits that it prints as. */
public final class PrintedDoubles {
    private static final long DECIMAL_BYTES = 48;
    private static final int SHORT_SCALE = 4;
    private static final double SHORT_FACTOR = 1e4;
    /** Any decimal of up to 15 digits is what its nearest double prints as. */
    private static final double SHORT_LIMIT = 1e15;

    private final VectorBuffer buffer;
    private final CancelToken token;

    public PrintedDoubles(Reservation memory, CancelToken token) {
        this.buffer = new VectorBuffer(memory);
        this.token = token;
    }

    public Vector toDecimals(Vector values, int count) {
        Vector quick = values instanceof LongVector doubles ? shortDecimals(doubles, count) : null;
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

    /** As {@link DecimalResults#summand}. */
    static Object summand(double value) {
        return Double.isFinite(value) ? BigDecimal.valueOf(value) : (Object) value;
    }

    /** Most doubles in tables were typed as amounts with a few decimals, and need no printing. */
    @Nullable
    Vector shortDecimals(LongVector doubles, int count) {
        long[] scaled = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            double value = doubles.isNull(row) ? 0 : LongCodec.toDouble(doubles.values()[row]);
            double units = Math.rint(value * SHORT_FACTOR);
            if (!(Math.abs(units) < SHORT_LIMIT && units / SHORT_FACTOR == value)) {
                return null;
            }
            scaled[row] = (long) units;
        }
        long[] bounds = LongLoops.bounds(scaled, null, count);
        return new LongVector(
                requireNonNull(LongCodec.decimal(SHORT_SCALE)), scaled, doubles.nulls(), null, bounds[0], bounds[1]);
    }
}
