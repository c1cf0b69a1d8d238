package dev.millrace.executor.vector;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reusable arrays for the vectors that one producer makes, one after another. Their old contents are not cleared. */
public final class VectorBuffer {
    private static final long[] NO_LONGS = {};
    private static final double[] NO_DOUBLES = {};
    private static final int[] NO_INTS = {};
    private static final boolean[] NO_BOOLEANS = {};
    private static final byte[] NO_BYTES = {};

    private static final int REFERENCE_BYTES = 8;
    private static final int MIN_VALUE_BYTES = 1024;
    private static final int SIZE_SAMPLING = 8;

    private final @Nullable Reservation memory;
    private long[] longs = NO_LONGS;
    private long[] lows = NO_LONGS;
    private double[] doubles = NO_DOUBLES;
    private int[] codes = NO_INTS;
    private boolean[] nulls = NO_BOOLEANS;
    private byte[] scales = NO_BYTES;
    private byte[] characters = NO_BYTES;
    private int[] starts = NO_INTS;
    private int objectCapacity;
    private long valueBytes;
    private long reserved;

    /** A buffer that reserves its arrays before it makes them. */
    public VectorBuffer(Reservation memory) {
        this.memory = memory;
    }

    /** For a vector that is dropped at once, or that the caller accounts for. */
    public VectorBuffer() {
        this.memory = null;
    }

    public long[] longs(int count) {
        if (longs.length < count) {
            longs = new long[grow(longs.length, count, Long.BYTES)];
        }
        return longs;
    }

    /** For the lower halves of a {@link WideVector}. */
    public long[] lows(int count) {
        if (lows.length < count) {
            lows = new long[grow(lows.length, count, Long.BYTES)];
        }
        return lows;
    }

    /** For intermediate results. */
    public double[] doubles(int count) {
        if (doubles.length < count) {
            doubles = new double[grow(doubles.length, count, Double.BYTES)];
        }
        return doubles;
    }

    /** Also serves for lists of rows. */
    public int[] codes(int count) {
        if (codes.length < count) {
            codes = new int[grow(codes.length, count, Integer.BYTES)];
        }
        return codes;
    }

    public boolean[] nulls(int count) {
        if (nulls.length < count) {
            nulls = new boolean[grow(nulls.length, count, 1)];
        }
        return nulls;
    }

    public byte[] scales(int count) {
        if (scales.length < count) {
            scales = new byte[grow(scales.length, count, 1)];
        }
        return scales;
    }

    /** For a {@link Text}. Unlike the other arrays, a longer one starts with the contents of the last. */
    public byte[] characters(int count) {
        if (characters.length < count) {
            characters = Arrays.copyOf(characters, grow(characters.length, count, 1));
        }
        return characters;
    }

    /** For the starts of the strings of a {@link Text}, and the end of the last. */
    public int[] starts(int count) {
        if (starts.length <= count) {
            starts = new int[grow(Math.max(0, starts.length - 1), Math.max(1, count), Integer.BYTES) + 1];
        }
        return starts;
    }

    /** Always new: the collector's write barrier makes storing into a long-lived array cost more than allocating. */
    public @Nullable Object[] objects(int count) {
        if (objectCapacity < count) {
            objectCapacity = grow(objectCapacity, count, REFERENCE_BYTES);
        }
        return new Object[count];
    }

    /** Makes room for the objects of the current vector, which take so many bytes so far. */
    public void holdValues(long bytes) {
        if (bytes > valueBytes) {
            long ahead = MIN_VALUE_BYTES + bytes + bytes / 4;
            reserve(ahead - valueBytes);
            valueBytes = ahead;
        }
    }

    /** The same for a vector that keeps alive what other buffers have made, estimated from some of its rows. */
    public void holdValues(Vector vector, int count) {
        if (vector instanceof ObjectVector objects && !objects.isCounted()) {
            long bytes = 0;
            for (int row = 0; row < count; row += SIZE_SAMPLING) {
                bytes += ObjectVector.sizeOf(objects.get(row)) * Math.min(SIZE_SAMPLING, count - row);
            }
            holdValues(bytes);
        }
    }

    /** Returns its memory to the reservation; neither it nor its vectors may be used again. */
    public void release() {
        if (memory != null) {
            memory.release(reserved);
        }
        reserved = 0;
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

    public byte @Nullable [] sliceScales(byte @Nullable [] source, int from, int count) {
        if (source == null) {
            return null;
        }
        System.arraycopy(source, from, scales(count), 0, count);
        return scales;
    }

    public byte @Nullable [] gatherScales(byte @Nullable [] source, int[] rows, int count) {
        if (source == null) {
            return null;
        }
        byte[] gathered = scales(count);
        for (int index = 0; index < count; index++) {
            gathered[index] = source[rows[index]];
        }
        return gathered;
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
        Vector encoded = codec != null
                ? encode(codec, values, count)
                : type.kind() == TypeKind.UUID
                        ? WideVector.of(WideCodec.UUID, new ObjectVector(values), count, this)
                        : null;
        return encoded != null ? encoded : new ObjectVector(values);
    }

    private @Nullable Vector encode(LongCodec codec, @Nullable Object[] values, int count) {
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
            int scale = value == null ? codec.scale() : codec.ownScale(value);
            ownScales[row] = (byte) scale;
            if (value != null) {
                if (scale == LongCodec.NO_SCALE || !codec.fits(value)) {
                    return null;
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
        return new VectorBuffer().encode(type, new Object[] {value}, 1).gather(new int[count], count, this);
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

    /** Reserves for a longer array in the place of the current one, and returns its length. */
    private int grow(int length, int needed, int elementBytes) {
        int capacity = capacity(needed);
        reserve((long) elementBytes * (capacity - length));
        return capacity;
    }

    private void reserve(long bytes) {
        if (memory != null) {
            memory.reserve(bytes);
            reserved += bytes;
        }
    }

    /** Rounded up, as the batches after a filter differ in size. */
    private static int capacity(int count) {
        return count <= 16 || count > 1 << 16 ? Math.max(16, count) : Integer.highestOneBit(count - 1) << 1;
    }
}
