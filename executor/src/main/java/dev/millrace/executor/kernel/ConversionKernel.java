package dev.millrace.executor.kernel;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** The casts and implicit conversions that lose nothing, and so need none of H2's rounding rules. */
final class ConversionKernel implements Kernel {
    private final SqlType from;
    private final SqlType to;
    private final boolean cast;

    /** @param cast whether values must take the target's scale and respect its length */
    ConversionKernel(SqlType from, SqlType to, boolean cast) {
        this.from = from;
        this.to = to;
        this.cast = cast;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (from.kind() == to.kind() && keepsValues()) {
            return arguments[0];
        }
        if (!(arguments[0] instanceof LongVector source) || !source.codec().isExact()) {
            return null;
        }
        if (to.kind() == TypeKind.NUMERIC) {
            return cast
                    ? castToDecimal(source, count, buffer)
                    : source.as(requireNonNull(LongCodec.decimal(source.codec().scale())));
        }
        if (!from.kind().isInteger()) {
            return null;
        }
        if (to.kind().isInteger()) {
            return source.max() <= to.kind().largestInteger()
                            && source.min() >= ~to.kind().largestInteger()
                    ? source
                    : null;
        }
        return to.kind() == TypeKind.DOUBLE ? toDouble(source, count, buffer) : null;
    }

    private boolean keepsValues() {
        return switch (to.kind()) {
            case CHAR, OPAQUE -> false;
            case VARCHAR, DECFLOAT ->
                !cast || (to.kind() == TypeKind.VARCHAR && to.precision() == SqlType.VARCHAR.precision());
            case NUMERIC, TIMESTAMP, TIMESTAMP_TZ, TIME, TIME_TZ -> !cast;
            default -> true;
        };
    }

    private @Nullable Vector castToDecimal(LongVector source, int count, VectorBuffer buffer) {
        LongCodec codec = LongCodec.decimal(to.scale());
        LongVector scaled =
                codec == null || to.scale() < source.codec().scale() ? null : source.rescaled(codec, count, buffer);
        if (codec == null || scaled == null || !scaled.fitsPrecision(to.precision())) {
            return null;
        }
        return new LongVector(codec, scaled.values(), scaled.nulls(), null, scaled.min(), scaled.max());
    }

    private static Vector toDouble(LongVector source, int count, VectorBuffer buffer) {
        long[] integers = source.values();
        long[] result = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            result[row] = LongCodec.fromDouble((double) integers[row]);
        }
        return new LongVector(
                LongCodec.DOUBLE,
                result,
                source.nulls(),
                null,
                LongCodec.fromDouble((double) source.min()),
                LongCodec.fromDouble((double) source.max()));
    }
}
