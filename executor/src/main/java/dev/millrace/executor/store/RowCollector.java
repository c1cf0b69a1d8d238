package dev.millrace.executor.store;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Text;
import dev.millrace.executor.vector.TextVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows from H2, value by value, and turns them into vectors. For each row the reader calls {@link #addRow}, and
 * then sets each column once. It may also add many rows, and then set them column by column, each in the order of the rows.
 */
public final class RowCollector {
    /** Values are reserved in steps of this size, to spare each the lock. */
    private static final long RESERVATION_STEP = 64 << 10;

    private static final int ROWS_BETWEEN_CHECKS = 1024;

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

    /** Per column, the strings that have come as bytes; null until there is one. */
    private final @Nullable TextCollector[] texts;

    private long[] keys = {};
    private int size;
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
        codecs = new LongCodec[columns.length];
        for (int column = 0; column < columns.length; column++) {
            codecs[column] = LongCodec.of(types.get(column));
        }
        texts = new TextCollector[columns.length];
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
        return size;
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
        ensureCapacity(size + 1);
        row = size++;
        token.checkAt(row);
        keys[row] = key;
    }

    /** Adds rows with some of the keys. */
    public void addRows(long[] rowKeys, int from, int count) {
        if (size / ROWS_BETWEEN_CHECKS != (size + count) / ROWS_BETWEEN_CHECKS) {
            token.check();
        }
        ensureCapacity(size + count);
        System.arraycopy(rowKeys, from, keys, size, count);
        size += count;
    }

    /** Makes a row that has been added the one whose columns are set. */
    public void moveTo(int other) {
        row = other;
    }

    /** To set many rows of a column that has a {@link #codec}. It is valid until rows are added. */
    public long[] longs(int column) {
        return longs[column];
    }

    /** The same for NULLs, in any column. */
    public boolean[] nulls(int column) {
        return nulls[column];
    }

    /**
     * Sets a row to a string without making an object of it.
     *
     * @param bytes have it from one position up to another, with one to three bytes for each UTF-16 unit
     */
    public void setEncoded(int column, int at, byte[] bytes, int from, int to, boolean ascii) {
        TextCollector strings = texts[column];
        if (strings == null) {
            strings = new TextCollector(memory, keys.length);
            texts[column] = strings;
        }
        strings.set(at, bytes, from, to - from, ascii);
    }

    /** Drops all rows past so many, of which the last may be incomplete. */
    public void truncate(int rows) {
        int end = Math.min(size(), keys.length);
        for (int column = 0; column < columns.length && rows < end; column++) {
            Arrays.fill(nulls[column], rows, end, false);
            if (objects[column].length > 0) {
                Arrays.fill(objects[column], rows, end, null);
            }
            if (texts[column] != null) {
                texts[column].truncate(rows);
            }
        }
        size = rows;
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
        account(bytes);
    }

    private void account(long bytes) {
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
        Arrays.setAll(vectors, this::vector);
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
            bytes += texts[column] == null ? 0 : texts[column].reservedBytes();
        }
        memory.release(bytes);
    }

    /** Null unless all the column's strings have come as bytes. */
    @Nullable
    EncodedStrings encoded(int column) {
        return column < columns.length && objects[column].length == 0 ? encodedPart(column) : null;
    }

    /** As in {@link #build}. */
    Vector vector(int column) {
        if (column == columns.length) {
            return longVector(LongCodec.INTEGER, keys, null);
        }
        LongCodec codec = codecs[column];
        if (codec != null && objects[column].length == 0) {
            return longVector(codec, longs[column], nullsIfAny(column));
        }
        EncodedStrings strings = encodedPart(column);
        Text text = strings == null || objects[column].length > 0 ? null : strings.asText();
        if (text != null) {
            account(text.heapBytes());
            return new TextVector(text, null, new VectorBuffer(memory));
        }
        account(strings == null ? 0 : strings.objectBytes());
        @Nullable Object[] values = objects[column].length == 0 ? new Object[size] : objects[column];
        for (int index = 0; (codec != null || strings != null) && index < size; index++) {
            if (values[index] == null && !nulls[column][index]) {
                values[index] = strings != null
                        ? strings.get(index)
                        : requireNonNull(codec).decode(longs[column][index]);
            }
        }
        return new VectorBuffer().encode(types.get(column), values, size);
    }

    private @Nullable EncodedStrings encodedPart(int column) {
        TextCollector strings = texts[column];
        return strings == null ? null : strings.build(size, nullsIfAny(column));
    }

    private boolean @Nullable [] nullsIfAny(int column) {
        boolean[] isNull = nulls[column];
        for (int index = 0; index < size; index++) {
            if (isNull[index]) {
                return isNull;
            }
        }
        return null;
    }

    private Vector longVector(LongCodec codec, long[] values, boolean @Nullable [] isNull) {
        long[] bounds = LongLoops.bounds(values, isNull, size());
        return new LongVector(codec, values, isNull, null, bounds[0], bounds[1]);
    }
}
