package dev.millrace.executor.vector;

import org.jspecify.annotations.Nullable;

/** Values encoded as two longs each. The slots of a NULL hold any numbers. */
public final class WideVector implements Vector {
    private final WideCodec codec;
    private final long[] highs;
    private final long[] lows;
    private final boolean @Nullable [] nulls;

    /** @param nulls null if there are none */
    public WideVector(WideCodec codec, long[] highs, long[] lows, boolean @Nullable [] nulls) {
        this.codec = codec;
        this.highs = highs;
        this.lows = lows;
        this.nulls = nulls;
    }

    /** The first values of a vector in this form; null if one of them has none. */
    public static @Nullable WideVector of(WideCodec codec, Vector values, int count, VectorBuffer buffer) {
        if (values instanceof WideVector wide && wide.codec == codec) {
            return wide;
        }
        long[] highs = buffer.longs(count);
        long[] lows = buffer.lows(count);
        boolean[] nulls = buffer.nulls(count);
        boolean anyNull = false;
        for (int row = 0; row < count; row++) {
            Object value = values.get(row);
            nulls[row] = value == null;
            anyNull |= value == null;
            if (value != null && !codec.encode(value, highs, lows, row)) {
                return null;
            }
        }
        return new WideVector(codec, highs, lows, anyNull ? nulls : null);
    }

    public WideCodec codec() {
        return codec;
    }

    public long[] highs() {
        return highs;
    }

    public long[] lows() {
        return lows;
    }

    public boolean @Nullable [] nulls() {
        return nulls;
    }

    /** The heap that its arrays take. */
    public long bytes() {
        return (long) Long.BYTES * (highs.length + (long) lows.length) + (nulls == null ? 0 : nulls.length);
    }

    /** Compares two values that are not NULL and have the same codec. */
    public int compare(int row, WideVector other, int otherRow) {
        return WideCodec.compare(highs[row], lows[row], other.highs[otherRow], other.lows[otherRow]);
    }

    @Override
    public @Nullable Object get(int row) {
        return isNull(row) ? null : codec.decode(highs[row], lows[row]);
    }

    @Override
    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    @Override
    public boolean mayHaveNulls() {
        return nulls != null;
    }

    @Override
    public Vector slice(int from, int count, VectorBuffer buffer) {
        if (from == 0) {
            return this;
        }
        System.arraycopy(highs, from, buffer.longs(count), 0, count);
        System.arraycopy(lows, from, buffer.lows(count), 0, count);
        return new WideVector(codec, buffer.longs(count), buffer.lows(count), buffer.sliceNulls(nulls, from, count));
    }

    @Override
    public Vector gather(int[] rows, int count, VectorBuffer buffer) {
        long[] gatheredHighs = buffer.longs(count);
        long[] gatheredLows = buffer.lows(count);
        for (int index = 0; index < count; index++) {
            gatheredHighs[index] = highs[rows[index]];
            gatheredLows[index] = lows[rows[index]];
        }
        return new WideVector(codec, gatheredHighs, gatheredLows, buffer.gatherNulls(nulls, rows, count));
    }
}
