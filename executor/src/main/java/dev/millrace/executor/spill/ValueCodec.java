package dev.millrace.executor.spill;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.type.OpaqueValue;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes and reads single values, of any class that {@link TypeKind} names. */
final class ValueCodec {
    private static final List<Tag> TAGS = List.of(Tag.values());
    private static final int MAX_FIXED_BYTES = 17;
    private static final char LARGEST_LATIN = 0xFF;

    private final OpaqueValue.Codec opaque;

    private enum Tag {
        NULL,
        LATIN_STRING,
        /** As UTF-16 code units, since any character set would lose an unpaired surrogate. */
        WIDE_STRING,
        DECIMAL,
        LONG,
        DOUBLE,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        TIME,
        /** An offset, before a local time or timestamp. */
        ZONED,
        UUID,
        OPAQUE
    }

    ValueCodec(OpaqueValue.Codec opaque) {
        this.opaque = opaque;
    }

    void write(@Nullable Object value, BlockOutput output) {
        if (value == null) {
            start(Tag.NULL, output);
        } else if (value instanceof String string) {
            writeString(string, output);
        } else if (value instanceof BigDecimal decimal) {
            start(Tag.DECIMAL, output).putInt(decimal.scale());
            writeBytes(decimal.unscaledValue().toByteArray(), output);
        } else if (value instanceof Long number) {
            start(Tag.LONG, output).putLong(number);
        } else if (value instanceof Double number) {
            start(Tag.DOUBLE, output).putDouble(number);
        } else if (value instanceof Boolean truth) {
            start(Tag.BOOLEAN, output).put((byte) (truth ? 1 : 0));
        } else if (value instanceof LocalDate date) {
            start(Tag.DATE, output).putLong(date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            start(Tag.TIMESTAMP, output)
                    .putLong(time.toLocalDate().toEpochDay())
                    .putLong(time.toLocalTime().toNanoOfDay());
        } else if (value instanceof LocalTime time) {
            start(Tag.TIME, output).putLong(time.toNanoOfDay());
        } else if (value instanceof OffsetDateTime zoned) {
            writeZoned(zoned.getOffset(), zoned.toLocalDateTime(), output);
        } else if (value instanceof OffsetTime zoned) {
            writeZoned(zoned.getOffset(), zoned.toLocalTime(), output);
        } else if (value instanceof UUID uuid) {
            start(Tag.UUID, output).putLong(uuid.getMostSignificantBits()).putLong(uuid.getLeastSignificantBits());
        } else {
            start(Tag.OPAQUE, output);
            writeBytes(opaque.encode((OpaqueValue) value), output);
        }
    }

    @Nullable
    Object read(ByteBuffer buffer) {
        return switch (TAGS.get(buffer.get())) {
            case NULL -> null;
            case LATIN_STRING -> readLatin(buffer);
            case WIDE_STRING -> readWide(buffer);
            case DECIMAL -> {
                int scale = buffer.getInt();
                yield new BigDecimal(new BigInteger(readBytes(buffer)), scale);
            }
            case LONG -> buffer.getLong();
            case DOUBLE -> buffer.getDouble();
            case BOOLEAN -> buffer.get() != 0;
            case DATE -> LocalDate.ofEpochDay(buffer.getLong());
            case TIMESTAMP -> LocalDate.ofEpochDay(buffer.getLong()).atTime(LocalTime.ofNanoOfDay(buffer.getLong()));
            case TIME -> LocalTime.ofNanoOfDay(buffer.getLong());
            case ZONED -> readZoned(buffer);
            case UUID -> new UUID(buffer.getLong(), buffer.getLong());
            case OPAQUE -> opaque.decode(readBytes(buffer));
        };
    }

    private void writeZoned(ZoneOffset offset, Object local, BlockOutput output) {
        start(Tag.ZONED, output).putInt(offset.getTotalSeconds());
        write(local, output);
    }

    private Object readZoned(ByteBuffer buffer) {
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(buffer.getInt());
        Object local = requireNonNull(read(buffer));
        return local instanceof LocalTime time ? time.atOffset(offset) : ((LocalDateTime) local).atOffset(offset);
    }

    private static ByteBuffer start(Tag tag, BlockOutput output) {
        return output.withRoom(MAX_FIXED_BYTES).put((byte) TAGS.indexOf(tag));
    }

    private static void writeString(String string, BlockOutput output) {
        int allBits = 0;
        for (int index = 0; index < string.length(); index++) {
            allBits |= string.charAt(index);
        }
        if (allBits <= LARGEST_LATIN) {
            start(Tag.LATIN_STRING, output);
            writeBytes(string.getBytes(StandardCharsets.ISO_8859_1), output);
            return;
        }
        start(Tag.WIDE_STRING, output).putInt(string.length());
        ByteBuffer buffer = output.withRoom((long) Character.BYTES * string.length());
        for (int index = 0; index < string.length(); index++) {
            buffer.putChar(string.charAt(index));
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // Blocks are read from wrapped arrays.
    private static String readLatin(ByteBuffer buffer) {
        int length = buffer.getInt();
        int start = buffer.position();
        return new String(buffer.position(start + length).array(), start, length, StandardCharsets.ISO_8859_1);
    }

    private static String readWide(ByteBuffer buffer) {
        char[] characters = new char[buffer.getInt()];
        for (int index = 0; index < characters.length; index++) {
            characters[index] = buffer.getChar();
        }
        return new String(characters);
    }

    private static void writeBytes(byte[] bytes, BlockOutput output) {
        output.withRoom((long) Integer.BYTES + bytes.length)
                .putInt(bytes.length)
                .put(bytes);
    }

    private static byte[] readBytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.getInt()];
        buffer.get(bytes);
        return bytes;
    }
}
