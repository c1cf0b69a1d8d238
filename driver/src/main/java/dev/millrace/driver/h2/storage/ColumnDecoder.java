package dev.millrace.driver.h2.storage;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.h2.value.H2Values;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.planner.catalog.ColumnPart;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.UUID;
import org.h2.util.DateTimeUtils;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of located rows. The common types never become objects. Any other value, and any that is not as its
 * column's type promises, is read by H2's own code. Each type has a small class of its own, so that a new type does not
 * make the JIT compile the others again.
 */
class ColumnDecoder {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long DECIMAL_BOUND = LongCodec.powerOfTen(LongCodec.MAX_DIGITS);

    /** A column with longer strings ends up as objects anyway. */
    private static final int MAX_ENCODED_LENGTH = 1024;

    final RowCollector into;
    final int place;

    /** The collector's, for as long as one leaf is read. */
    long[] longs = {};

    ColumnDecoder(RowCollector into, int place) {
        this.into = into;
        this.place = place;
    }

    /** For the column at a place in the collector. */
    static ColumnDecoder of(RowCollector into, int place) {
        ColumnPart part = ColumnPart.at(into.columns()[place]);
        if (part != ColumnPart.VALUE) {
            return part == ColumnPart.TEXT ? new ClobTexts(into, place) : new ColumnDecoder(into, place);
        }
        return switch (into.type(place).kind()) {
            case INTEGER, BIGINT -> new Integers(into, place);
            case BOOLEAN, TINYINT, SMALLINT -> new ShortValues(into, place);
            case NUMERIC -> into.codec(place) == null ? new ColumnDecoder(into, place) : new Decimals(into, place);
            case REAL, DOUBLE -> new Doubles(into, place);
            case DATE, TIMESTAMP, TIMESTAMP_TZ -> new Dates(into, place);
            case TIME -> new Times(into, place);
            case CHAR, VARCHAR -> new Strings(into, place);
            case UUID -> new Uuids(into, place);
            default -> into.type(place).name().equals("ENUM") ? new Enums(into, place) : new ColumnDecoder(into, place);
        };
    }

    /** Whether a type's usual values are read without H2's code. */
    static boolean isQuick(SqlType type) {
        return (LongCodec.of(type) != null && type.kind() != TypeKind.TIME_TZ)
                || type.kind().isString()
                || type.kind() == TypeKind.UUID
                || type.name().equals("ENUM");
    }

    /** Sets the column in the collector's rows from the first on, which have been added. */
    final void decode(LeafReader leaf, int from, int to, int first) {
        PageBytes in = leaf.bytes();
        int[] starts = leaf.starts();
        int stride = leaf.stride();
        int column = ColumnPart.columnAt(into.columns()[place]);
        boolean[] nulls = into.nulls(place);
        longs = into.longs(place);
        int index = from * stride + column;
        for (int row = first; row < first + to - from; row++, index += stride) {
            int tag = in.tagAt(starts[index]);
            if (tag == ValueTags.NULL) {
                nulls[row] = true;
            } else if (!read(tag, in, starts[index + 1], row)) {
                in.moveTo(starts[index]);
                into.moveTo(row);
                store(tag, leaf.format().read(in, column));
            }
        }
    }

    /** Sets a row from the bytes after a tag, up to an end. False if it takes H2's code. */
    boolean read(int tag, PageBytes in, int end, int row) {
        return false;
    }

    /** Sets the collector's current row to what H2's code has read. */
    void store(int tag, Value value) {
        H2Values.store(value, place, into);
    }

    /** Below 0 unless it is a time of day. */
    private static long nanosOfDay(PageBytes in) {
        long nanos = in.varLong() * NANOS_PER_MILLI + in.varInt();
        return nanos < LongCodec.NANOS_PER_DAY ? nanos : -1;
    }

    private static final class Integers extends ColumnDecoder {
        Integers(RowCollector into, int place) {
            super(into, place);
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            if (tag >= ValueTags.SMALL_INTEGERS && tag < ValueTags.NUMERIC_ZERO) {
                // Both runs of tags start at a multiple of 16.
                longs[row] = tag & 0xF;
                return true;
            }
            boolean negative = tag == ValueTags.NEGATIVE_INTEGER || tag == ValueTags.NEGATIVE_BIGINT;
            boolean narrow = tag == ValueTags.INTEGER || tag == ValueTags.NEGATIVE_INTEGER;
            long magnitude = in.varLongUpTo(end);
            long value = negative ? -magnitude : magnitude;
            longs[row] = narrow ? (int) value : value;
            return negative || narrow || tag == ValueTags.BIGINT;
        }
    }

    private static final class ShortValues extends ColumnDecoder {
        private final int bytes;
        private final int expected;

        ShortValues(RowCollector into, int place) {
            super(into, place);
            TypeKind kind = into.type(place).kind();
            bytes = kind == TypeKind.BOOLEAN ? 0 : kind == TypeKind.TINYINT ? Byte.BYTES : Short.BYTES;
            expected = kind == TypeKind.TINYINT ? ValueTags.TINYINT : ValueTags.SMALLINT;
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            if (bytes == 0) {
                longs[row] = (long) tag - ValueTags.FALSE;
                return tag == ValueTags.FALSE || tag == ValueTags.TRUE;
            }
            longs[row] = tag == expected ? in.fixed(bytes) : 0;
            return tag == expected;
        }
    }

    private static final class Decimals extends ColumnDecoder {
        private final int scale;

        Decimals(RowCollector into, int place) {
            super(into, place);
            scale = requireNonNull(into.codec(place)).scale();
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            if (tag != ValueTags.SCALED_NUMERIC && tag != ValueTags.WHOLE_NUMERIC) {
                longs[row] = (long) tag - ValueTags.NUMERIC_ZERO;
                return scale == 0 && (tag == ValueTags.NUMERIC_ZERO || tag == ValueTags.NUMERIC_ZERO + 1);
            }
            int own = tag == ValueTags.SCALED_NUMERIC ? in.varInt() : 0;
            long unscaled = in.varLongUpTo(end);
            longs[row] = unscaled;
            return own == scale && unscaled > -DECIMAL_BOUND && unscaled < DECIMAL_BOUND;
        }
    }

    private static final class Doubles extends ColumnDecoder {
        private final int usual;
        private final int zero;

        Doubles(RowCollector into, int place) {
            super(into, place);
            boolean real = into.type(place).kind() == TypeKind.REAL;
            usual = real ? ValueTags.REAL : ValueTags.DOUBLE;
            zero = real ? ValueTags.REAL_ZERO : ValueTags.DOUBLE_ZERO;
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            if (tag != usual) {
                longs[row] = LongCodec.fromDouble(tag - zero);
                return tag == zero || tag == zero + 1;
            }
            long reversed = in.varLongUpTo(end);
            longs[row] = LongCodec.fromDouble(
                    tag == ValueTags.REAL
                            ? Float.intBitsToFloat(Integer.reverse((int) reversed))
                            : Double.longBitsToDouble(Long.reverse(reversed)));
            return true;
        }
    }

    /** Dates and timestamps in the years whose timestamps fit in a long, and of those with a time zone the ones in UTC. */
    private static final class Dates extends ColumnDecoder {
        private final int expected;

        /** Neighbours are mostly of the same month. These are the latest as part of a date, its days, and those before it. */
        private long month = -1;

        private int daysInMonth;
        private long daysBefore;

        Dates(RowCollector into, int place) {
            super(into, place);
            TypeKind kind = into.type(place).kind();
            expected = kind == TypeKind.DATE
                    ? ValueTags.DATE
                    : kind == TypeKind.TIMESTAMP ? ValueTags.TIMESTAMP : ValueTags.TIMESTAMP_TZ;
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            if (tag != expected) {
                return false;
            }
            long date = in.varLong();
            if (date >> LongCodec.MONTH_SHIFT != month) {
                enterMonthOf(date);
            }
            int day = DateTimeUtils.dayFromDateValue(date);
            if (day < 1 || day > daysInMonth) {
                return false;
            }
            if (tag == ValueTags.DATE) {
                longs[row] = date;
                return true;
            }
            long nanos = nanosOfDay(in);
            longs[row] = (daysBefore + day) * LongCodec.NANOS_PER_DAY + nanos;
            return nanos >= 0 && (tag == ValueTags.TIMESTAMP || in.unsignedByte() == 0);
        }

        private void enterMonthOf(long date) {
            month = date >> LongCodec.MONTH_SHIFT;
            long year = date >> LongCodec.YEAR_SHIFT;
            int number = DateTimeUtils.monthFromDateValue(date);
            boolean common = H2Values.hasEncodedTimestamps(date) && DateTimeUtils.isValidDate((int) year, number, 1);
            daysInMonth = common ? DateTimeUtils.getDaysInMonth((int) year, number) : 0;
            daysBefore = common ? DateTimeUtils.absoluteDayFromDateValue((month << LongCodec.MONTH_SHIFT) | 1) - 1 : 0;
        }
    }

    private static final class Times extends ColumnDecoder {
        Times(RowCollector into, int place) {
            super(into, place);
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            longs[row] = tag == ValueTags.TIME ? nanosOfDay(in) : -1;
            return longs[row] >= 0;
        }
    }

    private static final class Strings extends ColumnDecoder {
        private final int usual;

        Strings(RowCollector into, int place) {
            super(into, place);
            usual = into.type(place).kind() == TypeKind.CHAR ? ValueTags.CHAR : ValueTags.VARCHAR;
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            if (tag != usual && !(usual == ValueTags.VARCHAR && ValueTags.isShortVarchar(tag))) {
                return false;
            }
            int length = tag == usual ? in.varInt() : tag - ValueTags.SHORT_VARCHARS;
            if (length > MAX_ENCODED_LENGTH) {
                return false;
            }
            // Any character beyond ASCII takes more than one byte.
            into.setEncoded(place, row, in.array(), in.position(), end, end - in.position() == length);
            return true;
        }
    }

    /** The characters of CLOBs, of which the short ones lie in their rows as UTF-8. */
    private static final class ClobTexts extends ColumnDecoder {
        ClobTexts(RowCollector into, int place) {
            super(into, place);
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            int length = tag == ValueTags.CLOB ? in.varInt() : -1;
            if (length < 0 || length > MAX_ENCODED_LENGTH || !in.isAscii(length)) {
                return false;
            }
            into.setEncoded(place, row, in.array(), in.position(), in.position() + length, true);
            return true;
        }
    }

    private static final class Uuids extends ColumnDecoder {
        Uuids(RowCollector into, int place) {
            super(into, place);
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            if (tag == ValueTags.UUID) {
                into.moveTo(row);
                into.setObject(place, new UUID(in.fixed(Long.BYTES), in.fixed(Long.BYTES)));
            }
            return tag == ValueTags.UUID;
        }
    }

    /** The first sixteen values of an ENUM are a tag alone. H2's code reads each of them once. */
    private static final class Enums extends ColumnDecoder {
        private final @Nullable Object[] byTag = new Object[ValueTags.SMALL_BIGINTS];

        Enums(RowCollector into, int place) {
            super(into, place);
        }

        @Override
        boolean read(int tag, PageBytes in, int end, int row) {
            if (tag >= byTag.length || byTag[tag] == null) {
                return false;
            }
            into.moveTo(row);
            into.setObject(place, byTag[tag]);
            return true;
        }

        @Override
        void store(int tag, Value value) {
            Object stored = H2Values.fromH2(value, into.type(place));
            if (tag >= ValueTags.SMALL_INTEGERS && tag < byTag.length) {
                byTag[tag] = stored;
            }
            into.setObject(place, stored);
        }
    }
}
