package dev.millrace.driver.h2.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.h2.mvstore.db.ValueDataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values in the bytes of a table's rows. A row has no offsets: each value is a tag, and a payload whose layout the
 * tag tells. One loop over tables of these layouts serves all types, so the JIT compiles it once, and early.
 */
final class RowFormat {
    /** The longest variable-length int and long. A layout lists those that come first, four bits to each. */
    private static final int INT = 5;

    private static final int LONG = 10;
    private static final int NEXT = 4;

    /** What follows these numbers: so many bytes, or one of the following. */
    private static final byte SHORT_TEXT = -1;

    private static final byte TEXT = -2;
    private static final byte OTHER = -3;

    private static final int[] NUMBERS = new int[1 << Byte.SIZE];
    private static final byte[] REST = new byte[NUMBERS.length];

    static {
        Arrays.fill(REST, OTHER);
        Arrays.fill(REST, ValueTags.SMALL_INTEGERS, ValueTags.WHOLE_NUMERIC, (byte) 0);
        Arrays.fill(REST, ValueTags.DOUBLE_ZERO, ValueTags.TRUE + 1, (byte) 0);
        Arrays.fill(REST, ValueTags.SHORT_VARCHARS, ValueTags.SHORT_VARBINARIES, SHORT_TEXT);
        for (int tag = ValueTags.SHORT_VARBINARIES; tag < ValueTags.SHORT_VARBINARIES_END; tag++) {
            define(0, tag - ValueTags.SHORT_VARBINARIES, tag);
        }
        define(0, 0, ValueTags.NULL);
        define(0, Byte.BYTES, ValueTags.TINYINT);
        define(0, Short.BYTES, ValueTags.SMALLINT);
        define(0, 2 * Long.BYTES, ValueTags.UUID);
        define(0, TEXT, ValueTags.VARCHAR, ValueTags.VARCHAR_IGNORECASE, ValueTags.CHAR);
        define(INT, 0, ValueTags.INTEGER, ValueTags.NEGATIVE_INTEGER, ValueTags.REAL, ValueTags.ENUM);
        define(LONG, 0, ValueTags.BIGINT, ValueTags.NEGATIVE_BIGINT, ValueTags.WHOLE_NUMERIC);
        define(LONG, 0, ValueTags.DOUBLE, ValueTags.DATE);
        define(INT | (LONG << NEXT), 0, ValueTags.SCALED_NUMERIC);
        define(LONG | (INT << NEXT), 0, ValueTags.TIME);
        define(LONG | (LONG << NEXT) | (INT << (2 * NEXT)), 0, ValueTags.TIMESTAMP);
        define(NUMBERS[ValueTags.TIMESTAMP], OTHER, ValueTags.TIMESTAMP_TZ);
    }

    private final ValueDataType values;
    private final TypeInfo @Nullable [] types;
    private final int columnCount;

    RowFormat(ValueDataType values) {
        this.values = values;
        this.types = values.getRowFactory().getColumnTypes();
        this.columnCount = values.getRowFactory().getColumnCount();
    }

    int columnCount() {
        return columnCount;
    }

    /** Moves past a row, and notes from an index on where each of its values starts, and then where it ends. */
    void locate(PageBytes in, int[] starts, int index) {
        byte[] bytes = in.array();
        int position = in.position();
        for (int column = 0; column < columnCount; column++) {
            starts[index + column] = position;
            int tag = bytes[position++] & 0xFF;
            for (int numbers = NUMBERS[tag]; numbers != 0; numbers >>>= NEXT) {
                int limit = position + (numbers & 0xF);
                boolean continues = true;
                while (continues && position < limit) {
                    continues = bytes[position++] < 0;
                }
            }
            int rest = REST[tag];
            if (rest >= 0) {
                position += rest;
                continue;
            }
            in.moveTo(position);
            if (rest == OTHER) {
                skipOther(tag, in, starts[index + column], column);
            } else {
                in.skipString(rest == TEXT ? in.varInt() : tag - ValueTags.SHORT_VARCHARS);
            }
            position = in.position();
        }
        starts[index + columnCount] = position;
        in.moveTo(position);
    }

    /** Reads the value at the position with H2's own code, and moves past it. */
    Value read(PageBytes in, int column) {
        ByteBuffer rest = in.rest();
        Value value = H2Files.readValue(values, rest, types == null ? null : types[column]);
        in.moveTo(rest.position());
        return value;
    }

    private void skipOther(int tag, PageBytes in, int start, int column) {
        if (!skipped(tag, in)) {
            in.moveTo(start);
            read(in, column);
        }
    }

    /** False if it takes H2's code. */
    private static boolean skipped(int tag, PageBytes in) {
        switch (tag) {
            case ValueTags.VARBINARY, ValueTags.BINARY, ValueTags.JSON, ValueTags.JAVA_OBJECT, ValueTags.GEOMETRY ->
                in.skip(in.varInt());
            case ValueTags.NUMERIC -> {
                in.varInt();
                in.skip(in.varInt());
            }
            case ValueTags.TIMESTAMP_TZ -> {
                // These two say that the offset is no whole number of quarter hours, and follows.
                byte quarters = (byte) in.unsignedByte();
                return quarters != Byte.MAX_VALUE && quarters != Byte.MIN_VALUE;
            }
            case ValueTags.BLOB, ValueTags.CLOB -> {
                return skippedLargeObject(tag, in);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** It has its bytes, or else its table, its number and its size; a CLOB then has its number of characters. */
    private static boolean skippedLargeObject(int tag, PageBytes in) {
        int length = in.varInt();
        if (length >= 0) {
            in.skip(length);
        } else {
            in.varInt();
            in.varLong();
            in.varLong();
        }
        if (tag == ValueTags.CLOB) {
            in.varLong();
        }
        return length >= 0 || length == ValueTags.STORED_APART;
    }

    private static void define(int numbers, int rest, int... tags) {
        for (int tag : tags) {
            NUMBERS[tag] = numbers;
            REST[tag] = (byte) rest;
        }
    }
}
