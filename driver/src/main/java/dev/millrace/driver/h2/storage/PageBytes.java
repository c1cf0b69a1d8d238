package dev.millrace.driver.h2.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.h2.mvstore.DataUtils;

/** A position in the bytes of a page. Reading past the array's end throws, and the caller checks the page's own. */
final class PageBytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final long HIGH_BITS = 0x8080808080808080L;

    private final byte[] bytes;
    private int position;

    PageBytes(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    byte[] array() {
        return bytes;
    }

    int position() {
        return position;
    }

    void moveTo(int other) {
        position = other;
    }

    void skip(int count) {
        position += requireLength(count);
    }

    int unsignedByte() {
        return bytes[position++] & 0xFF;
    }

    /** A big-endian number of so many bytes, with its sign. */
    long fixed(int count) {
        long value = bytes[position++];
        for (int index = 1; index < count; index++) {
            value = (value << Byte.SIZE) | unsignedByte();
        }
        return value;
    }

    /** Seven bits to a byte, lowest first. An int has at most five such bytes, and a long ten. */
    long varLong() {
        long first = bytes[position++];
        return first >= 0 ? first : longerVarLong(first & 0x7F, Long.SIZE);
    }

    int varInt() {
        long first = bytes[position++];
        return (int) (first >= 0 ? first : longerVarLong(first & 0x7F, Integer.SIZE));
    }

    /** The length counts UTF-16 units, of one to three bytes each. */
    String string(int length) {
        if (isAscii(requireLength(length))) {
            position += length;
            return new String(bytes, position - length, length, ISO_8859_1);
        }
        ByteBuffer rest = rest();
        String text = DataUtils.readString(rest, length);
        position = rest.position();
        return text;
    }

    void skipString(int length) {
        if (isAscii(requireLength(length))) {
            position += length;
            return;
        }
        for (int unit = 0; unit < length; unit++) {
            int first = bytes[position] & 0xFF;
            position += first < 0x80 ? 1 : first < 0xE0 ? 2 : 3;
        }
    }

    /** For H2's own code, after which the caller moves on to the buffer's position. */
    ByteBuffer rest() {
        return ByteBuffer.wrap(bytes).position(position);
    }

    private long longerVarLong(long low, int bits) {
        long value = low;
        for (int shift = 7; shift < bits; shift += 7) {
            long next = bytes[position++];
            value |= (next & 0x7F) << shift;
            if (next >= 0) {
                break;
            }
        }
        return value;
    }

    private boolean isAscii(int length) {
        int end = position + length;
        int index = position;
        long seen = 0;
        for (; index + Long.BYTES <= end; index += Long.BYTES) {
            seen |= (long) WORDS.get(bytes, index);
        }
        for (; index < end; index++) {
            seen |= bytes[index];
        }
        return (seen & HIGH_BITS) == 0;
    }

    private int requireLength(int length) {
        if (length < 0 || length > bytes.length - position) {
            throw new IndexOutOfBoundsException("a length beyond the page");
        }
        return length;
    }
}
