package dev.millrace.executor.vector;

import dev.millrace.planner.type.OpaqueValue;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Values as objects: the representation that can hold anything. */
public final class ObjectVector implements Vector {
    private static final int STRING_BYTES = 48;
    private static final long OTHER_BYTES = 64;

    private final @Nullable Object[] values;
    private final boolean counted;

    public ObjectVector(@Nullable Object[] values) {
        this(values, false);
    }

    /** @param counted whether the objects are the column store's, which accounts for them */
    public ObjectVector(@Nullable Object[] values, boolean counted) {
        this.values = values;
        this.counted = counted;
    }

    boolean isCounted() {
        return counted;
    }

    /** Roughly the heap that a value takes. */
    public static long sizeOf(@Nullable Object value) {
        if (value instanceof String string) {
            return STRING_BYTES + 2L * string.length();
        }
        if (value instanceof BigDecimal decimal) {
            return OTHER_BYTES + decimal.precision();
        }
        return value instanceof OpaqueValue opaque ? opaque.bytes() : value == null ? 0 : OTHER_BYTES;
    }

    public @Nullable Object[] values() {
        return values;
    }

    @Override
    public @Nullable Object get(int row) {
        return values[row];
    }

    @Override
    public boolean isNull(int row) {
        return values[row] == null;
    }

    @Override
    public boolean mayHaveNulls() {
        return true;
    }

    @Override
    public Vector slice(int from, int count, VectorBuffer buffer) {
        if (from == 0) {
            return this;
        }
        @Nullable Object[] slice = buffer.objects(count);
        System.arraycopy(values, from, slice, 0, count);
        return new ObjectVector(slice, counted);
    }

    @Override
    public Vector gather(int[] rows, int count, VectorBuffer buffer) {
        @Nullable Object[] gathered = buffer.objects(count);
        for (int index = 0; index < count; index++) {
            gathered[index] = values[rows[index]];
        }
        return new ObjectVector(gathered, counted);
    }
}
