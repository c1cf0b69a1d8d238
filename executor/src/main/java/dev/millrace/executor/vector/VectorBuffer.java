package dev.millrace.executor.vector;

import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reusable arrays for the vectors that one producer makes, one after another. Their old contents are not cleared. */
public final class VectorBuffer {
    private static final long[] NO_LONGS = {};
    private static final int[] NO_INTS = {};
    private static final boolean[] NO_BOOLEANS = {};
    private static final byte[] NO_BYTES = {};

    private long[] longs = NO_LONGS;
    private int[] codes = NO_INTS;
    private boolean[] nulls = NO_BOOLEANS;
    private byte[] scales = NO_BYTES;

    public long[] longs(int count) {
        if (longs.length < count) {
            longs = new long[capacity(count)];
        }
        return longs;
    }

    /** Also serves for lists of rows. */
    public int[] codes(int count) {
        if (codes.length < count) {
            codes = new int[capacity(count)];
        }
        return codes;
    }

    public boolean[] nulls(int count) {
        if (nulls.length < count) {
            nulls = new boolean[capacity(count)];
        }
        return nulls;
    }

    public byte[] scales(int count) {
        if (scales.length < count) {
            scales = new byte[capacity(count)];
        }
        return scales;
    }

    /** Always new: the collector's write barrier makes storing into a long-lived array cost more than allocating. */
    public @Nullable Object[] objects(int count) {
        return new Object[count];
    }

    public boolean @Nullable [] sliceNulls(boolean @Nullable [] source, int from, int count) {
        if (source == null) {
            return null;
        }
        System.arraycopy(source, from, nulls(count), 0, count);
        return nulls;
    }

    public boolean @Nullable [] gatherNulls(boolean @Nullable [] source, int[] rows, int count) {
        if (source == null) {
            return null;
        }
        boolean[] gathered = nulls(count);
        boolean any = false;
        for (int index = 0; index < count; index++) {
            gathered[index] = source[rows[index]];
            any |= gathered[index];
        }
        return any ? gathered : null;
    }

    /** NULL wherever either is. */
    public boolean @Nullable [] eitherNull(boolean @Nullable [] first, boolean @Nullable [] second, int count) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        boolean[] either = nulls(count);
        for (int row = 0; row < count; row++) {
            either[row] = first[row] || second[row];
        }
        return either;
    }

    /** The values in the most efficient representation that holds them all. */
    public Vector encode(SqlType type, @Nullable Object[] values, int count) {
        LongCodec codec =
                type.kind() == TypeKind.NUMERIC ? LongCodec.decimal(largestScale(values, count)) : LongCodec.of(type);
        if (codec == null) {
            return new ObjectVector(values);
        }
        long[] encoded = longs(count);
        boolean[] isNull = nulls(count);
        byte[] ownScales = scales(count);
        boolean anyNull = false;
        boolean mixedScales = false;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int row = 0; row < count; row++) {
            Object value = values[row];
            isNull[row] = value == null;
            anyNull |= value == null;
            ownScales[row] = (byte) (value instanceof BigDecimal decimal ? decimal.scale() : codec.scale());
            if (value != null) {
                if (!codec.fits(value)) {
                    return new ObjectVector(values);
                }
                encoded[row] = codec.encode(value);
                mixedScales |= ownScales[row] != codec.scale();
                min = Math.min(min, encoded[row]);
                max = Math.max(max, encoded[row]);
            }
        }
        return new LongVector(
                codec,
                encoded,
                anyNull ? isNull : null,
                mixedScales ? ownScales : null,
                min > max ? 0 : min,
                min > max ? 0 : max);
    }

    /** One value, repeated. */
    public Vector repeat(SqlType type, @Nullable Object value, int count) {
        return encode(type, new Object[] {value}, 1).gather(new int[count], count, new VectorBuffer());
    }

    private static int largestScale(@Nullable Object[] values, int count) {
        int largest = 0;
        for (int row = 0; row < count; row++) {
            if (values[row] instanceof BigDecimal decimal) {
                largest = Math.max(largest, decimal.scale());
            }
        }
        return largest;
    }

    /** Rounded up, as the batches after a filter differ in size. */
    private static int capacity(int count) {
        return count <= 16 || count > 1 << 16 ? Math.max(16, count) : Integer.highestOneBit(count - 1) << 1;
    }
}
