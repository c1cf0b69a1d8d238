package dev.millrace.executor.store;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows from H2, value by value, and turns them into vectors. For each row the reader calls {@link #addRow}, and
 * then sets each column once.
 */
public final class RowCollector {
    /** Values are reserved in steps of this size, to spare each the lock. */
    private static final long RESERVATION_STEP = 64 << 10;

    private final int[] columns;
    private final List<SqlType> types;
    private final @Nullable LongCodec[] codecs;
    private final boolean valuesAreShared;
    private final Reservation memory;
    private final CancelToken token;
    private final long[][] longs;
    private final boolean[][] nulls;
    /** Per column, the values that have no encoding; empty until there is one. */
    private final @Nullable Object[][] objects;

    private long[] keys = {};
    private int row = -1;
    private int wantedRows = Integer.MAX_VALUE;
    private long unreservedBytes;
    private long reservedValueBytes;

    /**
     * Starts without rows.
     *
     * @param columns positions in the table
     * @param valuesAreShared whether H2 keeps the values in memory anyway
     */
    public RowCollector(
            int[] columns, List<SqlType> types, boolean valuesAreShared, Reservation memory, CancelToken token) {
        this.token = token;
        this.valuesAreShared = valuesAreShared;
        this.columns = columns;
        this.types = types;
        this.memory = memory;
        codecs = types.stream().map(LongCodec::of).toArray(LongCodec[]::new);
        longs = new long[columns.length][0];
        nulls = new boolean[columns.length][0];
        objects = new Object[columns.length][0];
    }

    public int[] columns() {
        return columns;
    }

    public SqlType type(int column) {
        return types.get(column);
    }

    /** The encoding that {@link #setLong} expects; null if the column takes only objects. */
    public @Nullable LongCodec codec(int column) {
        return codecs[column];
    }

    public int size() {
        return row + 1;
    }

    /** Whether the reader may stop. */
    public boolean isFull() {
        return size() >= wantedRows;
    }

    public void ensureCapacity(int rows) {
        if (rows <= keys.length) {
            return;
        }
        int capacity = Reservation.grownCapacity(keys.length, rows);
        keys = memory.resize(keys, capacity);
        for (int column = 0; column < columns.length; column++) {
            nulls[column] = memory.resize(nulls[column], capacity);
            longs[column] = codecs[column] == null ? longs[column] : memory.resize(longs[column], capacity);
            objects[column] = objects[column].length == 0 ? objects[column] : memory.resize(objects[column], capacity);
        }
    }

    public void addRow(long key) {
        if (++row == keys.length) {
            ensureCapacity(row + 1);
        }
        token.checkAt(row);
        keys[row] = key;
    }

    /** Drops all rows past so many, of which the last may be incomplete. */
    public void truncate(int rows) {
        int end = Math.min(size(), keys.length);
        for (int column = 0; column < columns.length && rows < end; column++) {
            Arrays.fill(nulls[column], rows, end, false);
            if (objects[column].length > 0) {
                Arrays.fill(objects[column], rows, end, null);
            }
        }
        row = rows - 1;
    }

    public void setLong(int column, long encoded) {
        longs[column][row] = encoded;
    }

    /** Sets any value, as a long if that keeps all of it. */
    public void set(int column, @Nullable Object value) {
        LongCodec codec = codecs[column];
        if (value != null && codec != null && codec.ownScale(value) == codec.scale() && codec.fits(value)) {
            setLong(column, codec.encode(value));
        } else {
            setObject(column, value);
        }
    }

    public void setObject(int column, @Nullable Object value) {
        if (value == null) {
            nulls[column][row] = true;
            return;
        }
        keep(column, value, valuesAreShared ? 0 : ObjectVector.sizeOf(value));
    }

    /** Sets a text that H2 does not have on the heap, and whose reading takes so many bytes. */
    public void setCopy(int column, long readingBytes, Supplier<String> reader) {
        long ahead = readingBytes > RESERVATION_STEP ? readingBytes : 0;
        memory.reserve(ahead);
        String text = reader.get();
        memory.release(ahead);
        keep(column, text, ObjectVector.sizeOf(text));
    }

    private void keep(int column, Object value, long bytes) {
        if (objects[column].length == 0) {
            objects[column] = memory.resize(objects[column], keys.length);
        }
        objects[column][row] = value;
        unreservedBytes += bytes;
        if (unreservedBytes > RESERVATION_STEP) {
            token.check();
            memory.reserve(unreservedBytes);
            reservedValueBytes += unreservedBytes;
            unreservedBytes = 0;
        }
    }

    /** The columns, and after them the row keys. */
    public RowSet build() {
        Vector[] vectors = new Vector[columns.length + 1];
        Arrays.setAll(
                vectors,
                column -> column < columns.length ? vector(column) : longVector(LongCodec.INTEGER, keys, null));
        return new RowSet(vectors, size());
    }

    /** Makes it {@link #isFull} at so many rows. */
    void stopAt(int rows) {
        wantedRows = rows;
    }

    /** Returns its memory to the reservation; neither it nor its vectors may be used again. */
    void release() {
        long bytes = reservedValueBytes + (long) Long.BYTES * keys.length;
        for (int column = 0; column < columns.length; column++) {
            bytes += nulls[column].length + (long) Long.BYTES * (longs[column].length + objects[column].length);
        }
        memory.release(bytes);
    }

    private Vector vector(int column) {
        LongCodec codec = codecs[column];
        if (codec != null && objects[column].length == 0) {
            boolean anyNull = false;
            for (int index = 0; index <= row; index++) {
                anyNull |= nulls[column][index];
            }
            return longVector(codec, longs[column], anyNull ? nulls[column] : null);
        }
        @Nullable Object[] values = objects[column].length == 0 ? new Object[size()] : objects[column];
        for (int index = 0; codec != null && index <= row; index++) {
            if (values[index] == null && !nulls[column][index]) {
                values[index] = codec.decode(longs[column][index]);
            }
        }
        return new VectorBuffer().encode(types.get(column), values, size());
    }

    private Vector longVector(LongCodec codec, long[] values, boolean @Nullable [] isNull) {
        long[] bounds = LongLoops.bounds(values, isNull, size());
        return new LongVector(codec, values, isNull, null, bounds[0], bounds[1]);
    }
}
