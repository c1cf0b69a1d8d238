package dev.millrace.driver.h2.storage;

import dev.millrace.driver.h2.value.H2Values;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.planner.catalog.ColumnPart;
import dev.millrace.planner.type.TypeKind;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.h2.mvstore.db.ValueDataType;
import org.h2.result.RowFactory;
import org.h2.util.DateTimeUtils;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Reads the wanted columns of rows from their bytes, and steps over the others. The common types never become objects.
 * Any other value, and any that is not as its column's type promises, is read by H2's own code.
 */
final class RowDecoder {
    private static final int UNWANTED = -1;
    private static final int LAST_YEAR = 2261;
    private static final int FIRST_YEAR = 1678;
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long DECIMAL_BOUND = LongCodec.powerOfTen(LongCodec.MAX_DIGITS);

    private final ValueDataType format;
    private final TypeInfo @Nullable [] types;
    private final RowCollector into;

    /** For each column of the table, its place in the collector. */
    private final int[] places;

    private final int rowKeyPlace;

    private final TypeKind[] kinds;

    RowDecoder(ValueDataType format, RowCollector into) {
        RowFactory rows = format.getRowFactory();
        this.format = format;
        this.types = rows.getColumnTypes();
        this.into = into;
        this.places = new int[rows.getColumnCount()];
        this.kinds = new TypeKind[into.columns().length];
        this.rowKeyPlace = Arrays.stream(into.columns()).boxed().toList().indexOf(ColumnPart.ROW_KEY);
        Arrays.fill(places, UNWANTED);
        for (int place = 0; place < kinds.length; place++) {
            if (place != rowKeyPlace) {
                places[ColumnPart.columnAt(into.columns()[place])] = place;
            }
            kinds[place] = into.type(place).kind();
        }
    }

    /** Sets the columns of the collector's current row. */
    void read(long key, PageBytes in) {
        if (rowKeyPlace != UNWANTED) {
            into.setLong(rowKeyPlace, key);
        }
        for (int column = 0; column < places.length; column++) {
            int start = in.position();
            int tag = in.unsignedByte();
            int place = places[column];
            if (place == UNWANTED ? !skip(tag, in) : !read(tag, in, place)) {
                Value value = readByH2(in, start, column);
                if (place != UNWANTED) {
                    H2Values.store(value, place, into);
                }
            }
        }
    }

    void skip(PageBytes in) {
        for (int column = 0; column < places.length; column++) {
            int start = in.position();
            if (!skip(in.unsignedByte(), in)) {
                readByH2(in, start, column);
            }
        }
    }

    private Value readByH2(PageBytes in, int start, int column) {
        in.moveTo(start);
        ByteBuffer rest = in.rest();
        Value value = H2Files.readValue(format, rest, types == null ? null : types[column]);
        in.moveTo(rest.position());
        return value;
    }

    /** False if it takes H2's code. */
    private boolean read(int tag, PageBytes in, int place) {
        if (tag == ValueTags.NULL) {
            into.setObject(place, null);
            return true;
        }
        return switch (kinds[place]) {
            case INTEGER, BIGINT -> readInteger(tag, in, place);
            case NUMERIC -> readDecimal(tag, in, place);
            case VARCHAR -> readVarchar(tag, in, place);
            case TIMESTAMP -> tag == ValueTags.TIMESTAMP && readTimestamp(in, place);
            case DATE -> tag == ValueTags.DATE && readDate(in, place);
            case DOUBLE ->
                tag == ValueTags.DOUBLE
                        && set(place, LongCodec.fromDouble(Double.longBitsToDouble(Long.reverse(in.varLong()))));
            case SMALLINT -> tag == ValueTags.SMALLINT && set(place, in.fixed(Short.BYTES));
            case TINYINT -> tag == ValueTags.TINYINT && set(place, in.fixed(Byte.BYTES));
            case BOOLEAN -> (tag == ValueTags.FALSE || tag == ValueTags.TRUE) && set(place, tag - ValueTags.FALSE);
            case UUID -> tag == ValueTags.UUID && readUuid(in, place);
            default -> false;
        };
    }

    private boolean readInteger(int tag, PageBytes in, int place) {
        if (tag >= ValueTags.SMALL_INTEGERS && tag < ValueTags.NUMERIC_ZERO) {
            return set(
                    place, tag - (tag < ValueTags.SMALL_BIGINTS ? ValueTags.SMALL_INTEGERS : ValueTags.SMALL_BIGINTS));
        }
        return switch (tag) {
            case ValueTags.INTEGER -> set(place, in.varInt());
            case ValueTags.NEGATIVE_INTEGER -> set(place, -in.varInt());
            case ValueTags.BIGINT -> set(place, in.varLong());
            case ValueTags.NEGATIVE_BIGINT -> set(place, -in.varLong());
            default -> false;
        };
    }

    private boolean readDecimal(int tag, PageBytes in, int place) {
        LongCodec codec = into.codec(place);
        if (codec == null || (tag != ValueTags.SCALED_NUMERIC && tag != ValueTags.WHOLE_NUMERIC)) {
            return false;
        }
        int scale = tag == ValueTags.SCALED_NUMERIC ? in.varInt() : 0;
        long unscaled = in.varLong();
        return scale == codec.scale() && unscaled > -DECIMAL_BOUND && unscaled < DECIMAL_BOUND && set(place, unscaled);
    }

    private boolean readVarchar(int tag, PageBytes in, int place) {
        if (tag != ValueTags.VARCHAR && !ValueTags.isShortVarchar(tag)) {
            return false;
        }
        into.setObject(place, in.string(tag == ValueTags.VARCHAR ? in.varInt() : tag - ValueTags.SHORT_VARCHARS));
        return true;
    }

    private boolean readDate(PageBytes in, int place) {
        long date = in.varLong();
        return isCommon(date) && set(place, date);
    }

    private boolean readTimestamp(PageBytes in, int place) {
        long date = in.varLong();
        long nanos = in.varLong() * NANOS_PER_MILLI + in.varInt();
        return isCommon(date)
                && nanos >= 0
                && nanos < LongCodec.NANOS_PER_DAY
                && set(place, DateTimeUtils.absoluteDayFromDateValue(date) * LongCodec.NANOS_PER_DAY + nanos);
    }

    private boolean readUuid(PageBytes in, int place) {
        into.set(place, new UUID(in.fixed(Long.BYTES), in.fixed(Long.BYTES)));
        return true;
    }

    private boolean set(int place, long encoded) {
        into.setLong(place, encoded);
        return true;
    }

    /** A valid date in the years whose timestamps fit in a long. */
    private static boolean isCommon(long date) {
        long year = date >> LongCodec.YEAR_SHIFT;
        return year >= FIRST_YEAR
                && year <= LAST_YEAR
                && DateTimeUtils.isValidDate(
                        (int) year, DateTimeUtils.monthFromDateValue(date), DateTimeUtils.dayFromDateValue(date));
    }

    /** False if it takes H2's code. */
    private static boolean skip(int tag, PageBytes in) {
        if (ValueTags.isShortVarchar(tag)) {
            in.skipString(tag - ValueTags.SHORT_VARCHARS);
            return true;
        }
        switch (tag) {
            case ValueTags.INTEGER, ValueTags.NEGATIVE_INTEGER, ValueTags.REAL, ValueTags.ENUM -> in.varInt();
            case ValueTags.BIGINT,
                    ValueTags.NEGATIVE_BIGINT,
                    ValueTags.DOUBLE,
                    ValueTags.DATE,
                    ValueTags.WHOLE_NUMERIC -> in.varLong();
            case ValueTags.SCALED_NUMERIC -> {
                in.varInt();
                in.varLong();
            }
            case ValueTags.TIME, ValueTags.TIMESTAMP -> {
                if (tag == ValueTags.TIMESTAMP) {
                    in.varLong();
                }
                in.varLong();
                in.varInt();
            }
            case ValueTags.VARCHAR, ValueTags.VARCHAR_IGNORECASE, ValueTags.CHAR -> in.skipString(in.varInt());
            case ValueTags.VARBINARY, ValueTags.JSON -> in.skip(in.varInt());
            case ValueTags.TINYINT -> in.skip(Byte.BYTES);
            case ValueTags.SMALLINT -> in.skip(Short.BYTES);
            case ValueTags.UUID -> in.skip(2 * Long.BYTES);
            default -> {
                return tag == ValueTags.NULL
                        || (tag >= ValueTags.SMALL_INTEGERS && tag < ValueTags.WHOLE_NUMERIC)
                        || (tag >= ValueTags.DOUBLE_ZERO && tag <= ValueTags.TRUE);
            }
        }
        return true;
    }
}
